import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.catalogue import BLOCKS
from games.models import Purpose, Round
from games.rounds.history import RESULTS_PER_CHART, chart_of
from games.rounds.start import Terms
from games.views.history import ROUNDS_PER_PAGE
from tests.support.rounds import blocks_round, marbles_round, play


def finished(player, score, **options):
    round = blocks_round(player, **options)
    round.log.update(score=score)
    play(round, "end")
    return round


def listed(response):
    return [int(pk) for pk in re.findall(r'<h3 id="round-(\d+)"', response.text)]


def test_an_empty_history_offers_both_games(client, db):
    page = client.get("/history/").text

    assert "No rounds yet" in page
    assert "Play Marbles" in page
    assert "Play Blocks" in page


def test_history_pages_through_ones_own_rounds_latest_first(client, owner, stranger):
    rounds = [blocks_round(owner).pk for _ in range(ROUNDS_PER_PAGE)]
    marbles = marbles_round(owner).pk
    finished(stranger, 77)
    client.force_login(owner)

    first, second = (client.get("/history/", {"page": page}) for page in (1, 2))

    assert listed(first) + listed(second) == [marbles, *reversed(rounds)]
    assert "<figure" not in first.text
    assert listed(client.get("/history/?game=marbles")) == [marbles]
    assert listed(client.get("/history/?game=chess&page=x")) == listed(first)


def test_the_number_of_queries_does_not_grow_with_the_history(client, owner):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get("/history/")
        return len(captured)

    client.force_login(owner)
    finished(owner, 10)
    queries()
    few = queries()
    for score in range(ROUNDS_PER_PAGE):
        finished(owner, score)
        play(marbles_round(owner), "end")

    assert queries() == few


def test_a_chart_holds_the_latest_scores_without_test_plays(owner):
    for score in range(RESULTS_PER_CHART + 1):
        finished(owner, 10 * score)
    finished(owner, 9999, terms=Terms(Purpose.TEST))

    chart = chart_of(owner, BLOCKS)

    assert [point.score for point in chart.points] == list(range(10, 301, 10))
    assert (chart.best.score, chart.best.x, chart.best.y, chart.mean) == (300, 1000, 0, 155)


def test_a_chart_is_told_in_words_and_titles_stay_text(client, owner):
    finished(owner, 0)
    client.force_login(owner)
    assert "Blocks scores, oldest first: 0." in client.get("/history/").text

    finished(owner, 250)
    Round.objects.update(title="<b>bold</b>")
    page = client.get("/history/").text

    assert "Blocks scores, oldest first: 0, 250." in page
    assert "<b>bold" not in page
