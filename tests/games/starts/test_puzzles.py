import re
from math import exp
from random import Random
from statistics import fmean

import pytest
from django.test import Client

from games.engine.advice import Question
from games.engine.catalogue import GAMES
from games.models import Purpose, PuzzleRating, Round, SavedStart
from games.progress import scale
from games.rounds import log
from games.rounds.verify import verified_entries
from games.starts import puzzles, saved
from tests.support.clients import PASSWORD
from tests.support.rounds import begun, new_player, play, state_of
from tests.support.starts import start

pytestmark = pytest.mark.django_db


def fail(round):
    while not (state := state_of(round))["over"]:
        play(round, next(move for move in state["legal"] if not is_winnable(round, move)))


def is_winnable(round, move):
    engine, head = round.rules.engine, log.head(round)
    position = engine.play(engine.load(head.position, round.seed), move).position
    left = round.move_limit - head.moves - 1
    return round.rules.coach.solve(engine.dump(position), left) is not None


def rating_after_next(client, game="marbles"):
    start(client, game, puzzle="next")
    return PuzzleRating.objects.get(game_name=game)


@pytest.mark.parametrize(
    ("game", "target"), [(game, n) for game in GAMES for n in GAMES[game].puzzles.targets]
)
def test_hints_solve_a_puzzle_in_its_target(client, game, target):
    round = start(client, game, puzzle=target)
    assert state_of(round)["target"] == target
    for left in range(target, 0, -1):
        advice = round.rules.coach(Question(log.head(round).position, moves_left=left))
        assert round.game.say(*advice.idea)
        play(round, advice.move)

    assert (state_of(round)["over"], round.results.get().medals) == (True, 1)
    assert len(list(verified_entries(round))) == target + 1
    assert "Solved!" in client.get(f"/rounds/{round.pk}/result/").text


@pytest.mark.parametrize("game", GAMES)
def test_a_wrong_line_ends_it_and_the_answer_can_be_shown(client, game):
    fail(round := start(client, game, puzzle=2))

    assert round.results.get().medals == 0
    assert "Show the answer" in client.get(f"/rounds/{round.pk}/result/").text
    turns = client.get(f"/rounds/{round.pk}/review/").context["turns"]
    assert [turn["move"] for turn in turns[1:]] == round.solution
    opening, first = (entry.position for entry in log.between(round.pk, 0, 1))
    advice = round.rules.coach(Question(first, [opening], moves_left=1))
    assert (advice.verdict, advice.undos) == ("impossible", 1)


def test_a_first_try_moves_both_ratings_and_a_second_neither(client):
    round = start(client, puzzle=2)
    before = round.saved_start.mu
    play(round, *round.solution)
    shown = client.get(f"/rounds/{round.pk}/result/").context["rated"]
    play(start(client, start=round.saved_start.code), "end")

    rating = rating_after_next(client)
    assert (rating.tried, rating.solved) == (1, 1)
    assert shown.mu == rating.mu > scale.NEWCOMER.mu
    assert SavedStart.objects.get(pk=round.saved_start_id).mu < before
    assert rating_after_next(client).mu == rating.mu


@pytest.mark.parametrize(
    ("how", "counted"), [("hint", 0), ("untouched", 0), ("undo", 1), ("left", 1), ("failed", 1)]
)
def test_what_else_is_rated(client, how, counted):
    round = start(client, puzzle=3)
    if how == "hint":
        Round.objects.update(hints=1)
        play(round, *round.solution)
    elif how == "undo":
        play(begun(round), "undo", *round.solution)
    elif how == "left":
        begun(round)
    elif how == "failed":
        fail(round)

    rating = rating_after_next(client)
    assert (rating.tried, rating.solved) == (counted, 0)


def test_the_first_try_is_the_first_in_which_a_move_is_made(client):
    opened = start(client, puzzle=2)
    play(start(client, start=opened.saved_start.code), *opened.solution)
    play(opened, "end")

    rating = rating_after_next(client)
    assert (rating.tried, rating.solved) == (1, 1)


def test_a_guests_rating_follows_them_and_is_in_their_download(client):
    play(round := start(client, puzzle=1), *round.solution)
    mu = rating_after_next(client).mu

    client.post("/accounts/signup/", {"username": "Kept", "password1": PASSWORD})

    assert PuzzleRating.objects.get(player__username="Kept").mu == mu
    assert "1 of 1 at the first try" in client.get("/puzzles/").text
    assert "at the first try" not in Client().get("/puzzles/").text
    assert b'"puzzle_ratings":[{' in b"".join(client.post("/accounts/download/")).replace(
        b"\n", b""
    ).replace(b" ", b"")


@pytest.mark.parametrize("game", GAMES)
def test_the_lesson_leads_a_newcomer_to_a_puzzle_of_one_move(client, game):
    assert 'name="puzzle" value="next"' in client.get(f"/learn/{game}/").text
    assert start(client, game, puzzle="next").move_limit == 1


def test_a_second_try_as_a_guest_is_not_rated_after_signing_in(client, owner):
    client.force_login(owner)
    fail(first := start(client, puzzle=1))
    play(start(guest := Client(), start=first.saved_start.code), *first.solution)

    guest.post("/accounts/login/", {"login": "owner", "password": PASSWORD})

    rating = rating_after_next(client)
    assert (owner.rounds.count(), rating.tried, rating.solved) == (3, 1, 0)


def test_the_tries_of_a_guest_and_of_their_account_both_count_whatever_it_last_pressed(db):
    own, *brought = {start(Client(), puzzle=n).saved_start for n in (1, 2, 3, 4)}
    firsts = {puzzle.code: (puzzle.mu, puzzle.sigma) for puzzle in (own, *brought)}

    def merged(has_pressed_next):
        for code, (mu, sigma) in firsts.items():
            SavedStart.objects.filter(code=code).update(mu=mu, sigma=sigma)
        account, guest, player = Client(), Client(), new_player()
        account.force_login(player)
        fail(start(account, start=own.code))
        if has_pressed_next:
            start(account, puzzle="next")
        for puzzle in brought:
            play(start(guest, start=puzzle.code), *puzzle.solution)
        start(guest, puzzle="next")
        guest.post("/accounts/login/", {"login": player.username, "password": PASSWORD})
        rating = guest.get("/puzzles/").context["rows"][0][1]
        return rating.tried, rating.solved, rating.mu

    assert merged(True) == merged(False)
    assert merged(True)[:2] == (4, 3)


@pytest.mark.parametrize("game", GAMES)
def test_a_player_who_has_seen_the_whole_bank_still_gets_a_new_one(client, owner, game):
    client.force_login(owner)
    bank = puzzles.bank_of(GAMES[game])
    last, *others = (code for code, made in bank.items() if len(made.solution) == 1)
    seen = SavedStart.objects.bulk_create(SavedStart(code=code, rules_version=1) for code in others)
    about = {"player": owner, "game_name": game, "rules_version": 1, "start_key": 0}
    Round.objects.bulk_create(Round(saved_start=s, purpose=Purpose.PUZZLE, **about) for s in seen)

    assert len(bank) >= 1000
    assert start(client, game, puzzle=1).saved_start.code == last
    made = start(client, game, puzzle=1)
    assert saved.code_for(made.game, log.head(made).position) not in bank
    assert play(made, *made.solution).over


@pytest.mark.once
def test_players_of_different_strength_settle_apart_and_solve_two_in_three():
    """The puzzles' true difficulties differ from the first guesses, and neither side knows them."""
    chance, bank = Random(1), puzzles.bank_of(GAMES["marbles"])
    rated = {code: scale.first_guess(len(m.solution), m.hardness) for code, m in bank.items()}
    truth = {code: chance.gauss(rating.mu, 120) for code, rating in rated.items()}
    mus, settled = {code: rating.mu for code, rating in rated.items()}, []
    for strength in (900, 1200, 1500, 1800):
        player, unseen, tries = scale.NEWCOMER, list(bank), []
        for _ in range(300):
            unseen.remove(code := puzzles.pick(unseen, mus, player, chance))
            solved = chance.random() < 1 / (1 + exp((truth[code] - strength) / 200))
            player, rated[code] = scale.after_a_try(player, rated[code], solved)
            mus[code] = rated[code].mu
            tries.append((solved, player.mu))
        share, mu = map(fmean, zip(*tries[100:], strict=True))
        assert 0.6 < share < 0.76
        settled.append(mu - strength)

    assert max(map(abs, settled)) < 120


@pytest.mark.parametrize("hint_comes_first", [True, False])
def test_a_hint_in_an_earlier_round_of_a_puzzle_leaves_it_unrated(client, hint_comes_first):
    hinted = start(client, "marbles", puzzle=1)
    Round.objects.update(hints=hint_comes_first)
    again = start(client, "marbles", start=hinted.saved_start.code)
    Round.objects.filter(pk=hinted.pk).update(hints=1)

    play(again, *again.solution)

    assert rating_after_next(client).tried == 0


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("solved", r"Solved!.*Your rating: \d+ \(<bdi>\+\d+"),
        ("failed", r"Not this time.*Your rating: \d+ \(<bdi>-\d+"),
        ("undo", r"Solved!.*<bdi>-\d+.*with an undo"),
        ("hint", "Solved!.*as you took a hint"),
        ("again", "Solved!.*not your first try"),
    ],
)
def test_a_try_says_how_far_the_rating_moved_or_why_it_did_not(client, how, words):
    round = start(client, puzzle=2)
    if how == "hint":
        Round.objects.update(hints=1)
    elif how == "undo":
        play(begun(round), "undo")
    elif how == "again":
        round = start(client, start=begun(round).saved_start.code)
    fail(round) if how == "failed" else play(round, *round.solution)

    assert re.search(words, client.get(f"/rounds/{round.pk}/verdict/").json()["verdict"], re.S)


def test_the_graph_has_the_rating_before_the_first_try_and_after_each(client):
    shown = [scale.NEWCOMER.mu]
    for _ in range(3):
        play(puzzle := start(client, puzzle="next"), *puzzle.solution)
        shown.append(client.get(f"/rounds/{puzzle.pk}/result/").context["rated"].mu)

    assert client.get("/puzzles/").context["rows"][0].curve.values == [*map(round, shown)]
