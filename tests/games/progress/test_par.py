"""Par: what a result is measured against, and how it changes."""

from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from games.blocks.game import GAME as BLOCKS
from games.engine.advice import Question
from games.engine.workers import for_players
from games.models import Level, Revision, Round, SavedStart
from games.progress import grades
from games.rounds import log
from games.starts import dailies
from tests.support.clients import Visitor
from tests.support.rounds import blocks_round, marbles_round, play, state_of
from tests.support.starts import start

DETOUR = ["d3-down", "d4-up"]
FOUR_PAIRS = "......./...R.../...R.../.RR.RR./...R.../...R.../......."


@pytest.fixture
def result(client, owner):
    client.force_login(owner)
    return lambda round: " ".join(
        strip_tags(client.get(f"/rounds/{round.pk}/result/").text).split()
    )


def lengthen_par():
    """Gives level 1's own line, which now beats it."""
    revision = Level.objects.get(number=1).current
    Revision.objects.filter(pk=revision.pk).update(solution=DETOUR + revision.solution)
    return revision.solution


def test_a_result_stands_beside_the_best_known_line(owner, result):
    line = (round := marbles_round(owner)).solution
    score = play(round, *DETOUR, *line).score

    assert state_of(round)["par"] == {"score": score, "moves": len(line)}
    assert "2 moves over par." in result(round)
    assert f"Moves{len(line) + 2}{len(line)} Score{score:,}{score:,}" in result(round)
    assert "par" not in state_of(blocks_round(owner))


def test_a_shorter_clear_sets_a_new_par_and_is_told_so(owner, result):
    line = lengthen_par()
    first, second = marbles_round(owner), marbles_round(owner)
    for round in (first, second):
        play(round, "d3-down", "undo", *line)

    for _ in range(2):
        assert f"You set a new par! It was {len(line) + 2} moves." in result(first)
    assert "You matched par." in result(second)
    assert Level.objects.get(number=1).current.solution == line
    assert first.results.get().medals == 2


def test_a_shorter_clear_with_a_rainbow_sets_no_par(client, result):
    round = start(client, board=FOUR_PAIRS)
    SavedStart.objects.update(solution=(before := ["b4-left", "a4-right", "b4-right"]))

    play(round, "d4-rainbow")

    assert round.results.get().medals == 1
    assert "new par" not in result(round)
    assert SavedStart.objects.get().solution == before


def test_a_program_that_never_opens_the_result_sets_par_too(new_site):
    visitor = Visitor(new_site().serve().url)
    line = lengthen_par()

    with visitor.connect(visitor.start(level=1)) as socket:
        assert socket.state["par"]["moves"] == len(line) + 2
        assert socket.play(*line)["state"]["par"]["moves"] == len(line)

    assert Level.objects.get(number=1).current.solution == line


def test_a_blocks_dailys_par_is_what_following_the_coach_scores(client, result, real_par):
    round, memo = start(client, "blocks", daily="2026-03-02"), {}
    assert client.get(f"/rounds/{round.pk}/coach/").url == round.get_absolute_url()

    while not (head := log.head(round)).over:
        advice = round.rules.coach(Question(head.position, memo=memo, moves_left=60 - head.moves))
        memo = advice.memo
        play(round, advice.move)

    assert state_of(round)["par"] == {"score": head.score, "moves": 60}
    assert "is 100% of par." in result(round)
    turns = client.get(f"/rounds/{round.pk}/coach/").context["turns"]
    assert turns[-1]["state"]["score"] == head.score


def test_par_is_worked_out_once_and_ahead_of_time(client, db, monkeypatch):
    dailies.prepare_ahead()
    monkeypatch.setattr(for_players, "run", None)
    today = timezone.localdate()

    assert all(start(client, game, daily="today").par for game in ("marbles", "blocks"))
    assert SavedStart.objects.exclude(solution=[]).filter(day__gt=today).count() == 2
    assert client.get(f"/b/blocks-{today + timedelta(days=1)}/").status_code == 404


def test_a_daily_that_was_stored_without_par_gets_it_with_its_result(client, result):
    play(round := start(client, "blocks", daily="2026-03-02"), "end")
    SavedStart.objects.update(solution=[], coachs_score=None)

    assert "of par" in result(round)


@pytest.mark.parametrize(("score", "medals"), [(0, 0), (100, 0), (101, 1), (302, 2), (603, 3)])
def test_medals_are_shares_of_par(score, medals):
    assert grades.of_score(score, 1005).medals == medals


def test_statistics_count_days_the_longest_streak_and_results_against_par(client, result):
    for day, score in [(1, 5), (2, 100), (3, 35), (5, 35)]:
        round = start(client, "blocks", daily=f"2026-03-0{day}")
        play(round, state_of(round)["legal"][0], "end")
        Round.objects.filter(pk=round.pk).update(on_its_day=True, top_score=score)
    SavedStart.objects.update(coachs_score=100)

    played, longest, _hinted, against_par = client.get("/daily/blocks/").context["statistics"]

    assert (played, longest) == (4, 3)
    assert dict(against_par) == dict(zip(grades.bands(BLOCKS), [1, 0, 2, 0, 1], strict=True))
