import json
import re
from base64 import b64decode

import pytest
import qrcode
from django.test import Client

from accounts.data.deletion import delete_player
from accounts.data.export import Download
from games.blocks.game import GAME as BLOCKS
from games.engine.catalogue import GAMES
from games.marbles.game import GAME as MARBLES
from games.rounds import current
from leaderboards.competitions import entries, hosting, races
from leaderboards.competitions.models import Competition
from leaderboards.competitions.standings import standings
from tests.leaderboards.support import begin, competition, move_deadline, names, new_race, under_way
from tests.support.rounds import begun, new_player, play


@pytest.fixture(autouse=True)
def _on(settings):
    settings.COMPETITIONS = True


def press(who, race, action, **fields):
    (client := Client()).force_login(who)
    return client.post(f"{race.url}{action}/", fields, follow=True)


def remove(player, race, whom):
    return press(player, race, "remove", player=whom.pk)


def is_over(round):
    round.refresh_from_db()
    return current.now(round).state["over"]


def over(game, *players):
    race, *rounds = under_way(game, *players)
    for round in rounds:
        play(begun(round), "end")
    standings(race)
    assert race.final
    return race


def test_a_host_who_stays_out_is_not_waited_for(client, owner, stranger):
    client.force_login(owner)
    form = {"game": "blocks", "colours": 5, "minutes": 3, "stay_out": "on"}
    lobby = client.post("/competitions/races/", form, follow=True)
    race = Competition.objects.get(host=owner)
    assert (names(lobby), "Invite friends" in lobby.text) == ([], True)
    assert race.url in client.get("/competitions/").text
    assert "Nobody has joined" in press(owner, race, "start").text
    assert names(press(owner, race, "join")) == ["owner"]
    assert [names(press(owner, race, "leave")) for _ in range(2)] == [[], []]

    press(stranger, race, "join")
    assert "data-at-the-start" not in press(owner, race, "start").text
    assert "only before its countdown" in press(stranger, race, "leave").text
    begin(race)
    for action in ("join", "play"):
        assert ">Play<" not in (page := press(owner, race, action)).text
        assert ("hosting, and not racing" in page.text, owner.rounds.count()) == (True, 0)
    play(begun(entries.attempt(race, stranger, 1)), "end")

    again = press(owner, race, "rematch")
    assert (again.context["phase"], names(again)) == ("gathering", [])


def test_a_removed_entrants_round_ends_and_they_stay_out(owner, stranger):
    race, own, theirs = under_way(BLOCKS, owner, stranger)
    begun(own), begun(theirs)

    assert [names(remove(owner, race, stranger)) for _ in range(2)] == [["owner"]] * 2

    assert (is_over(own), is_over(theirs)) == (False, True)
    for action in ("join", "play"):
        assert "You cannot join" in press(stranger, race, action).text
    late = press(owner, race, "readmit", player=stranger.pk)
    assert "only before the countdown" in late.text
    play(own, "end")
    press(owner, race, "rematch")
    assert "You cannot join" in press(stranger, race, "rematch").text
    assert stranger.rounds.count() == 1


def test_a_removed_entrants_round_stays_sealed_while_the_others_race(client, owner, stranger):
    race, _, theirs = under_way(GAMES["marbles"], owner, stranger)
    remove(owner, race, stranger)
    client.force_login(stranger)

    def opened():
        pages = [client.get(f"/rounds/{theirs.pk}/{page}/") for page in ("review", "download")]
        shared = client.post(f"/rounds/{theirs.pk}/share/", {"link": "on"})
        return [
            *(page.status_code == 200 for page in pages),
            "/watch/" in shared.text,
            b'"position"' in b"".join(client.post("/accounts/download/")),
        ]

    assert opened() == [False] * 4
    press(owner, race, "cancel")
    assert opened() == [True] * 4


def test_a_removal_can_be_taken_back_in_the_lobby(client, owner, stranger, staff):
    race = new_race(owner)
    entries.enter(race, stranger)
    for outsider in (staff, owner):
        assert "not in the race" in remove(owner, race, outsider).text
    remove(owner, race, stranger)
    client.force_login(owner)
    assert "to-readmit" in client.get(f"{race.url}entrants/").text

    client.post(f"{race.url}readmit/", {"player": stranger.pk})

    assert names(press(stranger, race, "join")) == ["owner", "stranger"]


def test_only_the_host_has_a_hosts_powers(client, owner, stranger, staff):
    race, *rounds = under_way(BLOCKS, owner, stranger)
    for player in (stranger, staff):
        client.force_login(player)
        assert client.get(f"{race.url}entrants/").status_code == 403
        for target in (race, competition()):
            for action in ("remove", "readmit", "cancel", "rematch"):
                page = client.post(f"{target.url}{action}/", {"player": stranger.pk}, follow=True)
                assert "Only the host" in page.text

    assert not any(map(is_over, rounds))


def test_cancelling_ends_every_round_and_gives_no_places(owner, stranger, staff):
    race, *rounds = under_way(BLOCKS, owner, stranger)
    begun(rounds[0])

    pages = [press(owner, race, "cancel") for _ in range(2)]

    assert [(page.context["frame"]["cancelled"], names(page)) for page in pages] == [(True, [])] * 2
    assert "message error" not in pages[1].text.partition('id="failure"')[0]
    assert all(map(is_over, rounds))
    assert "is over" in press(staff, race, "play").text


def test_a_start_that_crosses_a_cancellation_starts_nothing(owner):
    race = new_race(owner)
    press(owner, race, "cancel")

    races.start(race, owner)

    assert (race.phase, race.starts_at) == ("final", None)


@pytest.mark.parametrize("ending", ["all finished", "in its grace"])
def test_a_race_that_has_just_ended_keeps_its_standings(owner, stranger, ending):
    race, *rounds = under_way(BLOCKS, owner, stranger)
    for round in map(begun, rounds):
        if ending == "all finished":
            play(round, "end")
    if ending == "in its grace":
        move_deadline(race, -1)

    for page in (remove(owner, race, stranger), press(owner, race, "cancel")):
        assert ("The race is over" in page.text, len(names(page))) == (True, 2)


@pytest.mark.parametrize("game", [MARBLES, BLOCKS], ids=str)
def test_there_is_one_rematch_on_a_new_position(owner, stranger, game):
    running = under_way(game, new_player())[0]
    assert "once this race is over" in press(running.host, running, "rematch").text
    race = over(game, owner, stranger)

    pages = [press(player, race, "rematch") for player in (owner, owner, stranger, stranger)]

    [again] = {page.context["competition"] for page in pages}
    assert [names(page) for page in pages[1:3]] == [["owner"], ["owner", "stranger"]]
    assert (again.game, again.minutes, again.host) == (game, 3, owner)
    assert (again.setup, again.seed == race.seed) == ("5" if game is BLOCKS else "", False)


def test_without_its_host_an_entrant_offers_the_rematch(owner, stranger, staff):
    race = over(BLOCKS, owner, stranger, staff)
    delete_player(owner)

    press(stranger, race, "rematch")

    assert names(press(staff, race, "rematch")) == ["stranger", "staff"]


def test_a_removal_is_in_the_players_download_and_goes_with_their_account(owner, stranger):
    race, *_ = under_way(BLOCKS, owner, stranger)
    hosting.remove(race, owner, stranger.pk)

    data = b"".join(Download(stranger).streaming_content)
    delete_player(stranger)

    assert [each["title"] for each in json.loads(data)["races_removed_from"]] == ["Blocks race"]
    assert not Competition.removed.through.objects.exists()


def test_the_projectors_code_is_the_races_link(client, owner):
    race = new_race(owner)

    page = client.get(f"{race.url}projector/")

    svg = b64decode(re.search(r'src="data:image/svg\+xml;base64,([^"]+)"', page.text)[1]).decode()
    code = qrcode.QRCode()
    code.add_data(f"http://testserver{race.url}")
    rows = enumerate(code.get_matrix())
    dark = {(str(x), str(y)) for y, row in rows for x, is_dark in enumerate(row) if is_dark}
    assert set(re.findall(r"M(\d+),(\d+)", svg)) == dark
    assert "Start the race" not in page.text
    assert client.get(f"{competition().url}projector/").status_code == 404
