from datetime import timedelta

import pytest
from django.utils import timezone

from games.engine.review import Findings
from games.engine.workers import for_players
from games.marbles.game import GAME
from games.models import Purpose, Round
from games.progress.bests import bests_of
from games.rounds import log
from games.rounds.verify import verified_entries
from games.starts.opening import Terms
from tests.support.rounds import blocks_round, marbles_round, play, state_of

FOUR_REDS = "G.G.G../...R.../.RR.R../......./......./......./BB.B..."


@pytest.fixture(autouse=True)
def signed_in(client, owner):
    client.force_login(owner)


@pytest.fixture
def lost(owner):
    """Move 2 pops three of four reds, with one rainbow left."""
    round = marbles_round(owner, board=FOUR_REDS)
    play(round, "d7-right", "undo", "c7-rainbow")
    play(round, popping_three(round), "end")
    return round


def popping_three(round):
    position = GAME.engine.load(log.head(round).position)
    shifts = [move for move in state_of(round)["legal"] if "rainbow" not in move]
    return next(move for move in shifts if GAME.engine.play(position, move).points == 30)


def review_of(client, round, **query):
    return client.get(f"/rounds/{round.pk}/review/", query)


def test_a_review_names_the_move_and_what_is_proven(client, lost):
    page = review_of(client, lost)

    assert "Move 2 lost the board" in page.text
    assert "Only 1 red is left. Only 1 rainbow is left." in page.text
    assert "Not proven" not in page.text
    assert page.context["turns"][1]["state"]["stranded"] == "R"
    better = review_of(client, lost, line="better").context["turns"]
    assert better[-1]["state"]["cleared"] == 10


def test_the_best_clear_is_shown_once_the_level_is_cleared_or_on_asking(client, owner):
    play(given_up := marbles_round(owner), "d3-down", "end")
    play(won := marbles_round(owner), *won.solution)

    def played_back(round, **query):
        return [turn["move"] for turn in review_of(client, round, **query).context["turns"][1:]]

    assert "Nothing was lost" in review_of(client, given_up).text
    assert played_back(won) == played_back(given_up, line="best") == won.solution
    assert review_of(client, given_up).context["chosen"] == "better"


def test_a_long_review_shows_its_progress_and_owns_up_to_doubt(client, lost, monkeypatch):
    doubt = {"winnable": 0, "line": ["d2-down"], "unsolved": frozenset([1]), "lost": 2}
    steps = iter([Findings(percent=40), Findings(percent=70), Findings(percent=100, **doubt)])
    monkeypatch.setattr(for_players, "run", lambda *_: next(steps))
    path = f"/rounds/{lost.pk}/review/"

    assert 'value="40"' in client.get(path).text
    assert 'value="70"' in client.get(path, headers={"HX-Request": "true"}).text
    assert client.get(path, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    page = client.get(path).text
    assert "Move 1 may have lost the board" in page
    assert "Not proven" in page
    assert "After move 2 there was none." in page


def test_practice_starts_before_that_move_and_counts_for_nothing(client, owner):
    play(round := marbles_round(owner), *round.solution[:-1], "end")
    version = review_of(client, round).context["lines"]["better"][0].version

    client.post(f"/rounds/{round.pk}/practice/", {"version": version})
    practice = Round.objects.get(purpose=Purpose.PRACTICE)
    assert state_of(practice)["board"] == state_of(round)["board"]
    play(practice, round.solution[-1])

    assert "Practice counts for no medal" in client.get(f"/rounds/{practice.pk}/result/").text
    assert bests_of(owner, GAME)[round.start_key].medals == 0
    assert len(list(verified_entries(practice))) == 2


@pytest.mark.parametrize("version", ["", "x", "99", "9" * 17])
def test_practice_needs_a_position_of_the_round(client, lost, version):
    assert client.post(f"/rounds/{lost.pk}/practice/", {"version": version}).status_code == 400


def test_a_competitions_round_is_reviewed_only_after_the_end(client, owner):
    terms = Terms(Purpose.COMPETITION, timezone.now() + timedelta(hours=1))
    play(round := marbles_round(owner, board=FOUR_REDS, terms=terms), "d7-up", "end")

    assert review_of(client, round).status_code == 403
    assert client.post(f"/rounds/{round.pk}/practice/", {"version": 0}).status_code == 403
    assert "Review" not in client.get(f"/rounds/{round.pk}/result/").text
    Round.objects.update(deadline=timezone.now() - timedelta(seconds=1))
    assert review_of(client, round, line="best").context["turns"][-1]["state"]["cleared"] == 10


def test_only_a_finished_marbles_round_of_ones_own_has_a_review(client, owner, stranger):
    play(blocks := blocks_round(owner), "end")
    play(foreign := marbles_round(stranger), "end")

    assert review_of(client, blocks).status_code == review_of(client, foreign).status_code == 404
    assert review_of(client, under_way := marbles_round(owner)).url == under_way.get_absolute_url()


def test_the_card_follows_the_tab_and_says_what_the_better_move_is_for(client, lost):
    page = review_of(client, lost, line="better").text

    assert ("A better move 2" in page, "lost the board" in page) == (True, False)
    assert "can pop together" in page


def test_a_lost_practice_can_be_retried_and_still_leads_back_to_its_review(client, lost):
    client.post(f"/rounds/{lost.pk}/practice/", {"version": 1})
    play(first := Round.objects.latest("pk"), "end")
    assert (
        f'action="/rounds/{first.pk}/practice/"' in client.get(f"/rounds/{first.pk}/result/").text
    )

    client.post(f"/rounds/{first.pk}/practice/", {"version": 0})

    second = Round.objects.latest("pk")
    assert second != first
    assert (state_of(second)["board"], second.origin_url) == (
        state_of(first)["board"],
        first.origin_url,
    )
