"""A compiled query gives what the plain one gives. It relies on Django's `Query.get_compiler`."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.db.models import Count, Q

from accounts.compiled import compiled
from accounts.models import Player
from games.models import Level, Round
from tests.support.rounds import blocks_round, marbles_round, new_player


def rounds(most, **wanted):
    return Round.objects.filter(**wanted).select_related("player").order_by("pk")[:most]


@pytest.mark.parametrize("keys", [[], [1], [2, 1, 5], {5: None}.keys()], ids=str)
def test_rows_are_those_of_the_plain_query(owner, stranger, keys):
    marbles = marbles_round(owner)
    marbles_round(owner, 2), marbles_round(stranger), blocks_round(owner)
    fetch = compiled(rounds)

    def told(found):
        return [
            (each.pk, each.started_at, each.title_values, each.player.is_guest) for each in found
        ]

    for wanted in [
        {"player": owner.pk, "start_key__in": keys},
        {"start_key__in": keys, "player": stranger.pk},
        {"player": owner.pk, "revision_id": None},
        {"player": owner.pk, "revision_id": marbles.revision_id},
        {"game_name": "blocks"},
    ]:
        for most in (1, 9):
            assert told(fetch(most, **wanted)) == told(rounds(most, **wanted))


def test_it_is_built_once_for_any_values_and_reads_afresh(db):
    builds = []

    @compiled
    def levels(*, numbers):
        builds.append(numbers)
        twice = Q(number__in=numbers) | Q(shipped_as__in=numbers)
        return Level.objects.filter(twice).values_list("number", "retired").order_by("number")

    assert levels(numbers=[3, 1]) == [(1, False), (3, False)]
    Level.objects.update(retired=True)
    assert levels(numbers=[1]) == [(1, True)]
    assert len(builds) == 1


@pytest.mark.parametrize("name", ["%s", "%s/*name*/", "' OR ''='", ""])
def test_a_value_stays_text(db, name):
    named = compiled(lambda name: Player.objects.filter(username=name).annotate(Count("rounds")))
    new_player("other")
    player = Player.objects.create(username=name)

    assert named(name=name) == [player]


def test_each_thread_uses_its_own_connection(site):
    named = compiled(lambda name: Player.objects.filter(username=name))
    player = new_player()

    def ask(_):
        try:
            return named(name=player.username)
        finally:
            connection.close()

    assert named(name=player.username) == [player]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(ask, range(8))) == [[player]] * 8
