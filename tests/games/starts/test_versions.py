"""A second version of a game's rules changes nothing that was saved under the first."""

import pytest
from django.core.management import CommandError, call_command

from config.operations.preparation import refuse_missing_rules
from games.blocks.rules import Blocks
from games.engine.game import Rules
from tests.support.rounds import BLOCKS, begun, play, state_of
from tests.support.starts import start

pytestmark = pytest.mark.django_db
[FIRST] = BLOCKS.rules


class Reshuffled(Blocks):
    version = 2

    def start(self, setup, seed):
        return super().start(setup, seed[::-1])


SECOND = Rules(Reshuffled(), FIRST.coach)


@pytest.fixture
def install(monkeypatch):
    return lambda *rules: monkeypatch.setitem(vars(BLOCKS), "rules", rules)


@pytest.mark.parametrize("asked", [{"daily": "2026-03-02"}, {"puzzle": 2}])
def test_an_old_link_opens_the_same_board(client, install, asked):
    old = start(client, "blocks", **asked)
    link = f"/b/{old.saved_start.code}/"
    shown = client.get(link).context["state"]

    install(FIRST, SECOND)

    new = start(client, "blocks", start=old.saved_start.code)
    assert (new.rules_version, state_of(new)) == (1, state_of(old))
    assert client.get(link).context["state"] == shown
    assert client.get(new.get_absolute_url()).status_code == 200


def test_a_link_to_a_number_of_colours_and_a_watch_link_still_open(client, install):
    old = begun(start(client, "blocks", colours=6))
    client.post(f"/rounds/{old.pk}/share/", {"link": "on"})
    old.refresh_from_db()
    links = [f"/watch/{old.watch_token}/replay/0/", f"/rounds/{old.pk}/replay/0/"]
    replays = [client.get(link).json() for link in links]

    install(FIRST, SECOND)

    assert [client.get(link).json() for link in links] == replays
    assert "Each round is dealt afresh." in client.get("/b/blocks-6/").text
    assert start(client, "blocks", start="blocks-6").rules_version == 2


def test_new_dailies_get_the_new_rules_and_the_bank_keeps_its_own(client, install):
    install(FIRST, SECOND)

    assert start(client, "blocks", daily="2026-03-02").rules_version == 2
    puzzle = start(client, "blocks", puzzle="next")
    assert (puzzle.rules_version, play(puzzle, *puzzle.solution).over) == (1, True)


def test_start_up_refuses_once_packed_rounds_need_rules_that_are_gone(client, install):
    round = begun(begun(start(client, "blocks", daily="2026-03-02")))
    install(SECOND)
    refuse_missing_rules()
    assert client.get("/b/blocks-2026-03-02/").status_code == 404
    assert client.post("/rounds/", {"game": "blocks", "daily": "2026-03-02"}).status_code == 400

    install(FIRST, SECOND)
    call_command("housekeeping", idle_days=0)
    install(SECOND)

    with pytest.raises(CommandError, match=f"lacks: version {round.rules_version} of blocks"):
        refuse_missing_rules()
