from games.live import writer
from games.models import Move, Result
from games.rounds import log
from games.rounds.entry import Entry, now_ms
from games.rounds.referee import Referee, Request
from tests.support.rounds import blocks_round, marbles_round, new_player, play


def ending(round):
    return Referee.of(round).follow(log.head(round), Request("end", "", now_ms(), 0))[0]


def test_an_entry_has_the_columns_of_a_move():
    assert set(Entry._fields) == {field.column for field in Move._meta.concrete_fields}


def test_a_taken_version_fails_only_its_own_move(owner):
    contested, other = marbles_round(owner), blocks_round(owner)
    late = ending(contested)
    winner = play(contested, "d3-down")

    assert writer.append([late, ending(other)]) == [False, True]

    assert log.head(contested) == winner
    assert Result.objects.get().round == other


def test_a_deleted_round_fails_only_its_own_move(site):
    deleted, other = marbles_round(new_player()), marbles_round(new_player())
    entries = [ending(deleted), ending(other)]
    deleted.player.delete()

    assert writer.append(entries) == [False, True]
    assert other.results.count() == 1


def test_a_batch_of_moves_is_one_statement(owner, django_assert_num_queries):
    rounds = [marbles_round(owner) for _ in range(3)]
    request = Request("d3-down", "", now_ms(), 0)
    entries = [Referee.of(round).follow(log.head(round), request)[0] for round in rounds]

    with django_assert_num_queries(1):
        writer.append(entries)
    with django_assert_num_queries(1):
        assert log.latest([round.pk for round in rounds]) == entries
