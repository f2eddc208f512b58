import random
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from games.live import writer
from games.models import Move, PackedMoves, Round
from games.rounds import erasing, export, log, packed, packing, replay
from games.rounds.entry import now_ms
from games.rounds.referee import Referee, Request
from tests.support.clients import Visitor
from tests.support.rounds import begun, blocks_round, marbles_round, new_player, play, state_of


@pytest.fixture(autouse=True)
def _short_stretches(monkeypatch):
    monkeypatch.setattr(packing, "MOVES_PER_STRETCH", 7)
    monkeypatch.setattr(packing, "MOVES_PER_SLICE", 7)
    monkeypatch.setattr(log, "ENTRIES_PER_QUERY", 30)


def played(round, moves=40, seed=1):
    """With undos and redos that reach across stretches, early ends, ids and uneven times."""
    chance, referee = random.Random(seed), Referee.of(round)
    for _ in range(moves):
        head, state = log.head(round), state_of(round)
        choices = ["resume"] if head.text == "end" else []
        choices += ["undo"] * 3 * bool(head.undo_depth) + ["redo"] * 3 * bool(state["redo_depth"])
        choices += [] if head.over else ["end", *chance.choices(state["legal"], k=5)]
        move = chance.choice(choices)
        times = now_ms() + chance.randint(-9999, 9999), head.active_ms + chance.randrange(5000)
        [earlier] = log.read([(round.pk, head.recalls(move) or 0)])
        entry, _ = referee.follow(head, Request(move, f'"{chance.random()}\\', *times), earlier)
        assert writer.append([entry]) == [True]
    return round


def housekeeping(*arguments):
    call_command("housekeeping", *arguments, stdout=(said := StringIO()))
    return said.getvalue()


def pack():
    return housekeeping("--idle-days", "0")


def rows_of(round):
    return sorted(round.log.values_list("version", flat=True))


def all_that_is_read(round):
    entries = list(log.whole(round.pk))
    return {
        "entries": entries,
        "each": log.read([(round.pk, version) for version in range(len(entries) + 2)]),
        "ranges": [log.between(round.pk, n, n + more) for n in range(-1, 45) for more in (0, 1, 9)],
        "lines": [log.line_to(entry) for entry in entries],
        "undo": log.undo_history(entries[-1]),
        "turns": replay.turns(round, 0),
        "transcript": list(replay.transcript(round)),
        "download": list(export.tables_of(round.player)["moves"]),
        "begun": round in Round.objects.begun(),
    }


@pytest.mark.parametrize("new_round", [marbles_round, blocks_round])
def test_a_packed_round_reads_as_before_and_plays_on_and_packs_again(owner, new_round):
    round, _short, _opened = played(new_round(owner)), played(new_round(owner), 5), new_round(owner)
    before = all_that_is_read(round)

    assert "Rounds packed: 2. Moves packed: 43." in pack()
    assert rows_of(round) == [0, 40]
    assert all_that_is_read(round) == before
    assert "Rounds packed: 0." in pack()

    play(round, *["undo"] * log.head(round).undo_depth)
    assert log.head(round).position == before["entries"][0].position
    before = all_that_is_read(played(round, 10, seed=2))
    pack()
    assert rows_of(round) == [0, len(before["entries"]) - 1]
    assert all_that_is_read(round) == before
    call_command("audit", stdout=StringIO())


def test_only_idle_rounds_are_packed(owner):
    old, recent = played(marbles_round(owner), 4), played(marbles_round(owner), 4)
    for round, days in ((old, 7.1), (recent, 6.9)):
        Round.objects.filter(pk=round.pk).update(played_at=timezone.now() - timedelta(days=days))
    housekeeping()
    assert (rows_of(old), rows_of(recent)) == ([0, 4], [0, 1, 2, 3, 4])
    for days in ("-1", "9999999999"):
        with pytest.raises(CommandError, match="must be from 0"):
            housekeeping("--idle-days", days)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda round: round.log.filter(version=38).update(score=123456),
        lambda round: round.log.filter(version=20).delete(),
        lambda round: round.log.filter(version=0).delete(),
        lambda round: Round.objects.filter(pk=round.pk).update(rules_version=99),
    ],
)
def test_a_round_that_does_not_replay_is_left_alone(owner, spoil):
    round, sound = played(blocks_round(owner)), played(blocks_round(owner), 3)
    spoil(round)
    before = rows_of(round)
    assert f"Round {round.pk} was left alone: " in pack()
    assert (rows_of(round), rows_of(sound)) == (before, [0, 3])


def test_nothing_is_deleted_that_does_not_unpack_as_it_was(owner, monkeypatch):
    round, real = played(marbles_round(owner), 5), packed.pack
    monkeypatch.setattr(
        packed, "pack", lambda first, rest: real(first, [e._replace(client_id="") for e in rest])
    )
    assert "do not unpack as they were" in pack()
    assert len(rows_of(round)) == 6


def test_the_audit_finds_packed_moves_that_give_other_positions(owner):
    play(round := begun(begun(blocks_round(owner))), "end")
    pack()
    stretch = PackedMoves.objects.get(round=round)
    PackedMoves.objects.update(data=bytes(4) + bytes(stretch.data)[4:])
    with pytest.raises(CommandError):
        call_command("audit", stdout=(said := StringIO()))
    assert "no longer give the positions" in said.getvalue()


def test_a_packing_that_is_cut_short_or_overtaken_loses_and_doubles_nothing(owner, monkeypatch):
    round = played(blocks_round(owner))
    before = list(log.whole(round.pk))
    slow = packing.pack_idle_rounds(0, packing.Outcome())
    next(slow)
    assert (rows_of(round)[:2], list(log.whole(round.pk))) == ([0, 8], before)

    monkeypatch.setattr(packing, "MOVES_PER_STRETCH", 10)
    next(packing.pack_idle_rounds(0, packing.Outcome()))
    list(slow)
    assert (rows_of(round)[:2], list(log.whole(round.pk))) == ([0, 18], before)

    pack()
    assert sum(stretch.length for stretch in PackedMoves.objects.all()) == 39
    assert list(log.whole(round.pk)) == before


def test_a_packed_round_is_erased_from_its_end(owner, monkeypatch):
    monkeypatch.setattr(erasing, "MOVES_PER_SLICE", 5)
    round = played(blocks_round(owner), 20)
    pack()
    played(round, 12)
    for _ in erasing.erase([owner.pk]):
        [head] = log.latest([round.pk])
        assert not head or len(list(log.whole(round.pk))) == head.version + 1 > 20
    assert not Move.objects.exists()
    assert not PackedMoves.objects.exists()


def test_a_packed_version_cannot_be_taken_again_even_after_a_restore(new_site):
    site = new_site()
    round, other = played(blocks_round(player := new_player()), 12), blocks_round(player)
    before = list(log.whole(round.pk))
    pack()
    site.run("backup", file := site.folder / "packed.backup")
    connection.close()
    site.run("restore", "--replace", file)

    assert (rows_of(round), list(log.whole(round.pk))) == ([0, 12], before)
    for version, entry in enumerate(before[1:], 1):
        fresh = log.head(other)._replace(version=version)
        assert writer.append([entry._replace(client_id="late"), fresh]) == [False, True]
    assert list(log.whole(round.pk)) == before


def test_a_round_is_packed_under_an_open_socket_that_has_missed_moves(site):
    round = blocks_round(player := new_player())
    with Visitor(site.url).sign_in(player.username).connect(round.pk) as socket:
        move = socket.state["legal"][0]
        socket.move(move, id="first")
        play(round, "undo", "redo", "undo", "redo")
        # This round alone, as the site is shared.
        packing._store(packing._stretches(round, first=1, head=5), set(), packing.Outcome())
        assert rows_of(round) == [0, 5]

        def refusal(**keys):
            socket.send(type="move", **keys)
            while (frame := socket.receive())["type"] == "state":
                pass
            return frame["code"], frame["version"], frame.get("stands", False)

        assert refusal(version=1, move="undo", id="late") == ("stale", 5, False)
        assert refusal(version=0, move=move, id="first") == ("stale", 5, True)
        assert socket.play("undo", "redo")["version"] == 7
    assert rows_of(round) == [0, 5, 6, 7]
