import pytest

from leaderboards.competitions import entries
from leaderboards.rankings.models import Strike
from tests.leaderboards.support import clear, competition, listed, names, solution
from tests.support.rounds import play

RESULTS = "/admin/rankings/reviewedresult/"


@pytest.fixture
def act(settings, client, staff):
    settings.RANKINGS = True
    client.force_login(staff)
    return lambda action, result: client.post(
        RESULTS, {"action": action, "_selected_action": result.pk}, follow=True
    )


def test_a_struck_round_stays_struck_whatever_its_player_does_in_it(client, act):
    result = clear(listed("ann"))
    act("strike", result)

    play(result.round, "undo", solution()[-1])
    assert names(client.get("/rankings/marbles/1/")) == []

    act("restore", result.round.results.latest("version"))
    assert names(client.get("/rankings/marbles/1/")) == ["ann"]


def test_a_competitions_result_cannot_be_struck(act, owner):
    play(round := entries.attempt(competition(), owner, 1), "end")

    assert "Nothing was changed" in act("strike", round.results.get()).text
    assert not Strike.objects.exists()
