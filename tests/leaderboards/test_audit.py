from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from games.models import Level, Move, Result, Round
from leaderboards.rankings import audit
from tests.leaderboards.support import any_move, clear, solution
from tests.support.rounds import blocks_round, marbles_round, new_player, play


def test_honest_results_agree_across_batches(owner, monkeypatch):
    monkeypatch.setattr(audit, "RESULTS_PER_QUERY", 2)
    monkeypatch.setattr(audit, "ROUNDS_PER_BATCH", 2)
    clear(owner, undos=2)
    moves = solution()
    play(marbles_round(owner), *moves, "undo", "end", "undo", *moves[-2:])
    play(round := blocks_round(owner, 7), any_move(round), "undo", any_move(round), "end")

    call_command("audit", stdout=(out := StringIO()))

    assert out.getvalue() == "Results replayed: 5. Disagreeing with their moves: 0.\n"


@pytest.mark.parametrize(
    ("tamper", "fault"),
    [
        (lambda: Result.objects.update(score=99_999), "score is 99999, but its moves give"),
        (lambda: Result.objects.update(version=2), "not over at version 2"),
        (lambda: Move.objects.filter(version=2).update(score=5), "version 2 is not what"),
        (lambda: Move.objects.filter(version=1).update(text="d4-up"), "version 1 is refused"),
        (lambda: Move.objects.filter(version__gt=3).delete(), "stops short"),
        (lambda: Move.objects.all().delete(), "stops short"),
        (lambda: Round.objects.update(revision=Level.objects.last().current), "another position"),
        (lambda: Round.objects.update(rules_version=99), "version 99 of the rules"),
    ],
)
def test_a_result_that_disagrees_with_its_moves_is_reported(owner, stranger, tamper, fault):
    result = clear(owner)
    tamper()
    clear(stranger)

    with pytest.raises(CommandError, match=r"replayed: 2\. Disagreeing with their moves: 1\."):
        call_command("audit", stdout=(out := StringIO()))

    [line] = out.getvalue().splitlines()
    assert line.startswith(f"Result {result.pk} (round {result.round_id}, owner): ")
    assert fault in line


def test_a_large_site_is_shared_among_processes(new_site):
    site, count = new_site(), audit.ROUNDS_PER_BATCH * audit.BATCHES_WITHOUT_WORKERS + 1
    player = new_player()
    with transaction.atomic():
        for _ in range(count):
            play(last := blocks_round(player), "end")
    last.results.update(score=7)

    done = site.run("audit", check=False)

    assert f"(round {last.pk}, {player}): score is 7" in done.stdout
    assert f"replayed: {count}. Disagreeing with their moves: 1." in done.stderr
