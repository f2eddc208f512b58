import re

from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from games.blocks.game import GAME as BLOCKS
from games.marbles.game import GAME as MARBLES
from games.models import Purpose, Round
from games.progress.charts import ROUNDS_PER_CHART, charts_of
from games.starts.opening import Terms
from games.views.history import ROUNDS_PER_PAGE
from tests.support.rounds import begun, blocks_round, marbles_round, play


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
    rounds = [begun(blocks_round(owner)).pk for _ in range(ROUNDS_PER_PAGE)]
    marbles = begun(marbles_round(owner)).pk
    marbles_round(owner)  # Only opened.
    finished(stranger, 77)
    client.force_login(owner)

    first, second = (client.get("/history/", {"page": page}) for page in (1, 2))

    assert listed(first) + listed(second) == [marbles, *reversed(rounds)]
    assert ">77" not in first.text.partition("<main")[2].partition("<ul")[0]
    assert listed(client.get("/history/?game=marbles")) == [marbles]
    assert listed(client.get("/history/?game=chess&page=x")) == listed(first)


def test_the_number_of_queries_does_not_grow_with_the_history(client, owner):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            client.get("/history/")
        return len(captured)

    client.force_login(owner)
    finished(owner, 10)
    play(marbles_round(owner), "end")
    queries()
    few = queries()
    for score in range(ROUNDS_PER_PAGE):
        finished(owner, score)
        play(marbles_round(owner), "end")

    assert queries() == few


def test_a_chart_holds_the_latest_scores_without_test_plays(owner):
    for score in range(ROUNDS_PER_CHART + 1):
        finished(owner, 10 * score)
    finished(owner, 9999, terms=Terms(Purpose.TEST))

    [chart] = charts_of(owner, BLOCKS, 4)

    assert [point.score for point in chart.points] == list(range(10, 301, 10))
    assert (chart.best.score, chart.best.x, chart.best.y, chart.mean) == (300, 1000, 0, 155)


def test_a_chart_is_told_in_words_and_titles_stay_text(client, owner):
    finished(owner, 0)
    client.force_login(owner)
    assert "Blocks, 5 colours scores, oldest first: 0." in client.get("/history/").text

    finished(owner, 250)
    Round.objects.update(title_code="typed", title_values={"name": "<b>bold</b>"})
    page = client.get("/history/").text

    assert "scores, oldest first: 0, 250." in page
    assert "<b>bold" not in page


def test_a_chart_has_one_score_for_each_round_from_one_start(owner):
    finished(owner, 999, colours=7)
    play(finished(owner, 40), *["resume", "end"] * 3)
    begun(blocks_round(owner)).log.update(score=60)
    for level in (2, 1, 1):
        play(marbles_round(owner, level), "end")

    five, seven = charts_of(owner, BLOCKS, 4)
    marbles = charts_of(owner, MARBLES, 4)

    assert [[point.score for point in chart.points] for chart in (five, seven)] == [[40, 60], [999]]
    assert [(chart.title[:16], len(chart.points)) for chart in marbles] == [
        ("Marbles, Level 1", 2),
        ("Marbles, Level 2", 1),
    ]


def test_a_result_and_its_medals_are_still_shown_after_an_undo(client, owner):
    round = marbles_round(owner)
    score = play(round, *round.revision.solution).score
    play(round, "undo")
    client.force_login(owner)

    page = client.get("/history/").text

    assert all(words in page for words in ("Under way", "3 medals", f"best score was {score:,}"))


def test_a_better_result_takes_no_medal_away(client, owner):
    round = marbles_round(owner)
    play(round, *round.solution, "undo", "redo")
    round.results.filter(medals__lt=3).update(merit=F("merit") + 1)
    client.force_login(owner)

    assert "3 medals" in client.get("/history/").text
