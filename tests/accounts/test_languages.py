"""Who gets which language, on pages and on sockets."""

import re
from itertools import pairwise

import pytest
from django.test import Client
from django.utils import translation
from playwright.sync_api import expect

from accounts.models import Player
from games.models import Round
from games.rounds import limits
from plumbing.refusal import Refusal
from tests.support.clients import PASSWORD, Visitor
from tests.support.rounds import marbles_round, play

PICK = "/accounts/preferences/"
WALK = "a1 b1 c1 d1 e1 f1 g1 g2 f2 e2 d2 c2 b2 a2 a3 b3 c3 d3 d4 d5 d6 d7"


def language_of(response):
    return re.search(r'<html lang="(\w+)"', response.text)[1]


@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("de-CH, en;q=0.5", "de"),
        ("pt, fr;q=0.8", "fr"),
        ("ja", "ja"),
        ("ru", "en"),
        ("\xff;", "en"),
    ],
)
def test_the_browser_decides(client, db, asked, given):
    response = client.get("/", headers={"Accept-Language": asked})

    assert language_of(response) == given
    assert "Accept-Language" in response["Vary"]
    assert len(re.findall(r"/words/(\w+)", response.text)) == (given != "en")


def test_a_pick_overrides_it_and_follows_the_account(db):
    phone, laptop = (Client(headers={"Accept-Language": "fr"}) for _ in range(2))
    phone.post(PICK, {"language": "uk"})
    assert language_of(phone.get("/")) == "uk"
    phone.post("/accounts/signup/", {"username": "Ola", "password1": PASSWORD})

    laptop.post("/accounts/login/", {"login": "Ola", "password": PASSWORD})
    assert language_of(laptop.get("/")) == "uk"
    phone.post(PICK, {"language": "es"})
    assert language_of(laptop.get("/")) == "es"
    assert language_of(laptop.get("/", {"refused early": "\0"})) == "es"
    phone.post(PICK, {"language": "auto"})
    assert [language_of(each.get("/")) for each in (phone, laptop)] == ["fr", "fr"]
    assert phone.post(PICK, {"language": "xx"}).status_code == 400


def test_the_admin_numbers_and_dates_follow(client, staff):
    client.force_login(staff)
    client.post(PICK, {"language": "de"})
    marbles_round(staff).log.update(score=12345)

    assert language_of(client.get("/admin/")) == "de"
    assert "12.345" in client.get(Round.objects.get().get_absolute_url()).text
    assert "2. März 2026" in client.get("/b/blocks-2026-03-02/").text


def test_a_body_that_is_too_large_is_refused_in_the_browsers_language(site):
    headers = {"Accept-Language": "uk", "Content-Length": str(3 << 20)}
    refusal = Visitor(site.url).http.post(site.url, headers=headers, data=b"x" * (3 << 20))

    assert (refusal.status_code, "байт" in refusal.text) == (413, True)


@pytest.mark.once
@pytest.mark.parametrize(("moves", "words"), [(2, "2 ходи"), (5, "5 ходів"), (21, "21 хід")])
def test_a_hint_arrives_in_ukrainian_with_the_right_plural(site, moves, words):
    visitor, english = Visitor(site.url), Visitor(site.url)
    visitor.post(PICK, {"language": "uk"})
    player = Round.objects.get(pk=visitor.start()).player
    # A known line that ends in a walk through different cells, and then the pop.
    walk = WALK.split()[-moves - 1 :]
    steps = {(1, 0): "right", (-1, 0): "left", (0, 1): "down"}
    line = [
        f"{here}-{steps[ord(there[0]) - ord(here[0]), int(there[1]) - int(here[1])]}"
        for here, there in pairwise(walk)
    ]
    cells = [[*"......."] for _ in range(7)]
    for cell in (walk[0], "c7", "e7"):
        cells[int(cell[1]) - 1][ord(cell[0]) - ord("a")] = "R"
    round = marbles_round(player, board="/".join(map("".join, cells)))
    memo = {"from": round.log.get().position, "moves": line}
    Round.objects.filter(pk=round.pk).update(coach_memo=memo)

    with visitor.connect(round.pk) as socket, english.connect(english.start()) as other:
        assert words in socket.hint()["message"]
        assert "The board can be cleared" in other.hint()["message"]
        socket.play(*line[:-1])
        assert "1 хід" in socket.hint(nudge=True)["message"]
        refusal = socket.move("g7-up")
        assert (refusal["code"], "g7" in refusal["message"]) == ("illegal", True)
        assert re.search("[а-яіїє]{4}", refusal["message"])
        assert other.move("a1-up")["message"] == "There is no gap that way."


@pytest.mark.parametrize(
    ("most", "words"), [(1, "1 хід"), (2, "2 ходи"), (5, "5 ходів"), (21, "21 хід")]
)
def test_a_refusal_has_the_right_plural_in_ukrainian(owner, monkeypatch, most, words):
    monkeypatch.setattr(limits, "MOVES_PER_ROUND", most)
    round = marbles_round(owner)
    round.log.update(version=most)

    with translation.override("uk"), pytest.raises(Refusal, match=words):
        play(round, "end")


@pytest.mark.once
def test_the_picker_changes_a_rounds_page_and_its_scripts(open_board):
    board = open_board()

    board.open_settings().get_by_label("Language").select_option("de")

    expect(board.page.locator("html")).to_have_attribute("lang", "de")
    board.ready().page.keyboard.press("z")
    expect(board.note).to_contain_text("Zug")


def test_a_language_that_the_last_person_left_is_saved_for_the_next(client, owner):
    client.force_login(owner)
    client.post("/accounts/preferences/", {"language": "de"})
    client.post("/accounts/logout/")

    client.post("/accounts/signup/", {"username": "Next", "password1": PASSWORD})

    assert client.get("/").context["preferences"]["language"] == "de"
    assert Player.objects.named("Next").get().preferences["language"] == "de"
