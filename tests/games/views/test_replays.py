import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.blocks.game import GAME as BLOCKS
from games.management.commands import step
from games.models import Move, Round
from games.rounds import limits, log, replay, sharing
from games.rounds.entry import now_ms
from games.rounds.referee import Referee, Request
from games.starts.opening import Terms
from tests.support.clients import PASSWORD
from tests.support.rounds import blocks_round, marbles_round, play, state_of

OWNER_PATHS = ["replay/", "replay/0/", "download/", "share/"]
LINK_PATHS = ["", "replay/", "replay/0/", "download/"]
SEED = "a-seed-that-stays-on-the-server"


@pytest.fixture
def round(owner, client):
    client.force_login(owner)
    round = blocks_round(owner, seed=SEED)
    play(round, state_of(round)["legal"][0])
    return round


def share(client, round, link):
    response = client.post(f"/rounds/{round.pk}/share/", {"link": link})
    round.refresh_from_db()
    return response


@pytest.mark.parametrize("new_round", [marbles_round, blocks_round])
def test_a_replay_tells_every_turn_as_it_was_played(client, owner, new_round):
    round = new_round(owner)
    referee, played = Referee.of(round), [([], state_of(round))]
    for number in range(replay.CHUNK + 5):
        head = log.head(round)
        move = "undo" if number % 4 >= 2 else played[-1][1]["legal"][0]
        move = "end" if number == replay.CHUNK + 4 else move
        [earlier] = log.read([(round.pk, head.undo_to)])
        _, events = referee.follow(head, Request(move, "", now_ms(), 0), earlier)
        play(round, move)
        played.append((events, state_of(round)))
    client.force_login(owner)

    chunks = [client.get(f"/rounds/{round.pk}/replay/{n}/").json()["turns"] for n in (0, 1)]

    turns = chunks[0] + chunks[1]
    assert len(chunks[0]) == replay.CHUNK
    assert [turn["version"] for turn in turns] == list(range(len(played)))
    assert [[turn["events"], turn["state"]] for turn in turns] == json.loads(json.dumps(played))


@pytest.mark.parametrize("chunk", [1, 10**30])
def test_there_are_no_turns_past_the_end(client, round, chunk):
    assert client.get(f"/rounds/{round.pk}/replay/{chunk}/").status_code == 404


def test_the_longest_round_is_read_one_chunk_at_a_time(
    client, round, django_assert_max_num_queries
):
    # Only the log's two ends exist, so nothing here can depend on what lies between them.
    shot, last = log.head(round), limits.MOVES_PER_ROUND
    [opening] = log.between(round.pk, 0, 0)
    for entry in (opening._replace(version=last - 1), shot._replace(version=last)):
        Move.objects.create(**entry._asdict())

    with django_assert_max_num_queries(16):
        page = client.get(f"/rounds/{round.pk}/replay/")
        [turn] = client.get(f"/rounds/{round.pk}/replay/{last // replay.CHUNK}/").json()["turns"]

    assert f'max="{last}"' in page.text
    assert (turn["version"], turn["events"][0]["lane"]) == (last, shot.text)


def test_a_round_under_older_rules_replays_its_stored_positions(client, round):
    Round.objects.update(rules_version=0)

    turns = client.get(f"/rounds/{round.pk}/replay/0/").json()["turns"]

    assert (turns[1]["events"], turns[1]["state"]) == ([], state_of(round))


def test_the_download_has_the_opening_and_every_move(client, round):
    shot = log.head(round).text
    play(round, "undo", "end")

    response = client.get(f"/rounds/{round.pk}/download/")

    heading, table = response.getvalue().decode().split("\n\n")
    opening = json.loads(heading.partition("Opening: ")[2])
    assert response["Content-Disposition"].startswith('attachment; filename="threefall-blocks-')
    assert [line.split()[:2] for line in table.splitlines()[1:]] == [
        ["1", shot],
        ["2", "undo"],
        ["3", "end"],
    ]
    assert BLOCKS.engine.read(opening)[:4] == BLOCKS.engine.start("5", SEED)[:4]


def test_nothing_reveals_the_seed(client, round):
    share(client, round, "on")
    paths = [f"/rounds/{round.pk}/{path}" for path in OWNER_PATHS] + ["/history/"]
    for path in paths + [f"/watch/{round.watch_token}/{path}" for path in LINK_PATHS]:
        response = client.get(path)
        assert response.status_code == 200
        assert SEED not in response.getvalue().decode()
        assert "no-store" in response["Cache-Control"]


@pytest.mark.parametrize("who", ["nobody", "stranger", "staff"])
def test_to_anyone_else_a_round_does_not_exist_even_while_shared(client, round, who, request):
    share(client, round, "on")
    token, other = round.watch_token, Client()
    if who != "nobody":
        other.force_login(request.getfixturevalue(who))

    for path in OWNER_PATHS:
        assert other.get(f"/rounds/{round.pk}/{path}").status_code == 404
    for path in LINK_PATHS:
        assert other.get(f"/watch/{round.pk}/{path}").status_code == 404
    assert share(other, round, "off").status_code == 404
    assert round.watch_token == token


def test_a_link_opens_the_round_until_it_is_revoked(client, round):
    assert "/watch/" not in client.get(f"/rounds/{round.pk}/share/?link=on").text
    fragment = share(client, round, "on").text
    link = f"http://testserver/watch/{round.watch_token}/"
    assert link in fragment
    assert link in share(client, round, "on").text

    for path in LINK_PATHS:
        response = Client().get(link + path)
        assert response.status_code == 200
        assert response["Referrer-Policy"] == "no-referrer"
        assert "noindex" in response["X-Robots-Tag"]
        assert f"/rounds/{round.pk}/" not in response.getvalue().decode()

    share(client, round, "off")
    assert link not in share(client, round, "on").text
    assert {Client().get(link + path).status_code for path in LINK_PATHS} == {404}


def test_a_link_shows_a_running_round_live_and_a_finished_one_as_a_replay(round):
    sharing.turn_on(round)
    link = f"/watch/{round.watch_token}/"
    assert f"/ws{link}" in Client().get(link).text

    play(round, "end")

    assert 'id="scrubber"' in Client().get(link).text


def test_a_deactivated_players_link_is_dead(round, owner):
    sharing.turn_on(round)
    owner.is_active = False
    owner.save()

    assert Client().get(f"/watch/{round.watch_token}/").status_code == 404


def test_sharing_needs_the_csrf_token(round, owner):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(owner)

    assert share(strict, round, "on").status_code == 403
    assert round.watch_token is None


def test_links_and_downloads_wait_for_a_competitions_deadline(client, owner):
    client.force_login(owner)
    round = blocks_round(owner, terms=Terms(deadline=timezone.now() + timedelta(hours=1)))
    download = f"/rounds/{round.pk}/download/"

    assert "once its competition has closed" in share(client, round, "on").text
    assert round.watch_token is None
    assert client.get(download).status_code == 403
    assert download not in client.get(f"/rounds/{round.pk}/replay/").text
    Round.objects.update(watch_token="earlier")
    assert {client.get(f"/watch/earlier/{path}").status_code for path in LINK_PATHS} == {404}

    Round.objects.update(deadline=timezone.now() - timedelta(seconds=1))
    assert client.get(download).status_code == 200
    assert 'id="scrubber"' in client.get("/watch/earlier/").text


def test_a_replay_gives_true_hints_and_time_or_none(client, round):
    Round.objects.update(hints=23, active_ms=65_000)

    first, last = client.get(f"/rounds/{round.pk}/replay/0/").json()["turns"]

    assert (first["state"]["hints"], first["state"]["active_ms"]) == (None, 0)
    assert (last["state"]["hints"], last["state"]["active_ms"]) == (23, 65_000)
    assert "1:05" in client.get("/history/").text


def test_step_reads_a_downloads_opening_line(client, round):
    text = client.get(f"/rounds/{round.pk}/download/").getvalue().decode()
    opening = json.loads(text.partition("Opening: ")[2].partition("\n")[0])

    turn = step.answer(json.dumps(opening | {"move": log.head(round).text}).encode())

    assert turn["field"] == state_of(round)["field"]


def test_a_guests_link_shows_no_name_after_they_sign_up(client, db):
    client.post("/rounds/", {"game": "marbles"})
    round = Round.objects.get()
    sharing.turn_on(round)
    client.post("/accounts/signup/", {"username": "Adaline", "password1": PASSWORD})
    assert "Adaline" not in Client().get(f"/watch/{round.watch_token}/").text

    sharing.revoke(round)
    assert "see your name" in client.get(f"/rounds/{round.pk}/share/").text
    sharing.turn_on(round)

    assert "Adaline" in Client().get(f"/watch/{round.watch_token}/").text


def test_a_revoked_link_says_so_and_asks_for_no_sign_in(db):
    page = Client().get("/watch/gone/").text.partition("<main")[2]

    assert ("has been revoked" in page, "Sign in" in page) == (True, False)
