import pytest

from accounts.models import Player
from accounts.preferences import save
from games.engine.catalogue import GAMES
from games.models import Round
from tests.support.lessons import steps_of
from tests.support.rounds import marbles_round, play


def kinds(step):
    return [event["kind"] for event in step.attempt(step.move)["events"]]


@pytest.mark.parametrize("game", GAMES)
def test_each_marked_move_solves_its_step_and_nothing_is_stored(client, db, game):
    assert client.get(f"/learn/{game}/").status_code == 200
    for number, step in enumerate(steps_of(game)):
        turn = client.get(f"/learn/{game}/{number}/", {"move": step.move}).json()
        assert turn["solved"]
        assert not step.goal or step.goal in kinds(step)

    assert not Player.objects.exists()
    assert not Round.objects.exists()


@pytest.mark.once
def test_the_marbles_steps_show_what_they_say():
    shift, three, cascade, rainbow, five = steps_of("marbles")

    assert shift.attempt(shift.move)["state"]["board"] == three.state["board"]
    assert "settled" in kinds(three)
    assert kinds(cascade).count("popped") == 2
    for step in (rainbow, five):
        after = step.attempt(step.move)["state"]
        assert after["cleared"] == after["total"] == sum(map(step.state["board"].count, "RGBYP"))


@pytest.mark.once
def test_the_blocks_steps_show_how_a_game_is_won_and_lost():
    fire, join, empty, miss, loss = steps_of("blocks")

    fired = fire.attempt(fire.move)["state"]
    assert all(fired[key] == join.state[key] for key in ("field", "arrows", "walls", "next"))
    assert {"popped", "slid", "cleared"} <= set(kinds(empty))
    assert miss.move not in miss.attempt(miss.move)["state"]["legal"]
    assert (loss.state["level"], loss.state["legal"]) == (1, [loss.move])
    assert loss.attempt(loss.move)["state"]["over"]


def test_another_move_is_played_or_refused_by_the_engine(client, db):
    other = client.get("/learn/blocks/1/?move=top-4").json()
    assert (other["solved"], other["events"][0]["cell"]) == (False, "d6")

    for move, words in [("top-1", "empty"), ("", "A move names"), ("undo", "Undo is off")]:
        response = client.get("/learn/blocks/1/", {"move": move})
        assert response.status_code == 400
        assert words in response.json()["refusal"]


@pytest.mark.parametrize("path", ["/learn/chess/", "/learn/chess/0/", "/learn/blocks/5/"])
def test_other_lessons_do_not_exist(client, db, path):
    assert client.get(path).status_code == 404


def test_skip_leads_back_only_within_the_site(client, db):
    assert 'href="/rounds/7/">Skip' in client.get("/learn/blocks/?next=/rounds/7/").text
    for target in ("//elsewhere.example/", "javascript:alert(1)"):
        assert 'href="/">Skip' in client.get("/learn/blocks/", {"next": target}).text


@pytest.mark.once
def test_a_rainbow_does_not_solve_a_step_that_asks_for_a_shift():
    for step in steps_of("marbles")[1:3]:
        turns = [step.attempt(move) for move in step.state["legal"] if "rainbow" in move]
        assert any(turn["state"]["score"] for turn in turns)
        assert not any(turn["solved"] for turn in turns)


def test_the_lesson_on_fours_pops_what_it_says(client, db):
    popped = []
    for number, step in enumerate(steps_of("marbles", "fours")):
        turn = client.get(f"/learn/marbles/fours/{number}/", {"move": step.move}).json()
        assert turn["solved"]
        assert not turn["state"]["stranded"]
        popped.append([len(e["cells"]) for e in turn["events"] if e["kind"] == "popped"][:1])

    assert popped == [[], [4], [5], [4]]


def test_the_lesson_on_fours_is_offered_before_the_first_level_with_a_debt(client, owner):
    client.force_login(owner)

    def offer(board):
        lesson = client.get(marbles_round(owner, board=board).get_absolute_url()).context["lesson"]
        return lesson and lesson.url

    three, four = ("/".join([row, *["......."] * 6]) for row in ("RR.R...", "RR.RR.."))
    assert offer(four) == "/learn/marbles/"
    save(owner, {"intro_marbles_seen": True})
    assert (offer(three), offer(four)) == (None, "/learn/marbles/fours/")
    save(owner, {"intro_marbles_fours_seen": True})
    assert not offer(four)


def test_a_step_accepts_another_move_that_does_what_it_asks(client, db):
    def solves(move):
        return client.get("/learn/marbles/fours/2/", {"move": move}).json()["solved"]

    assert [solves(move) for move in ("e3-left", "b3-right", "d1-down")] == [True, True, False]


def test_a_lesson_ends_with_the_first_level_that_is_not_cleared(client, owner):
    play(round := marbles_round(owner), *round.solution)
    client.force_login(owner)

    assert client.get("/learn/marbles/").context["start"].choice == 2
