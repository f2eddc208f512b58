from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError

from accounts.models import Player
from accounts.names import TAKEN
from leaderboards.rankings import updating
from tests.leaderboards.support import blocks_result
from tests.support.clients import PASSWORD, Visitor
from tests.support.rounds import new_player

SAME = [
    ("Ada", " aDA "),
    ("Émile", "e\u0301MILE"),
    ("Straße", "STRASSE"),
    ("Игрок", "иГРОК"),
    ("Οδυσσεύς", "ΟΔΥΣΣΕΎΣ"),
    ("Ada Byron", "ａｄａ\u3000 ｂｙｒｏｎ"),
]


@pytest.mark.parametrize("name", ["हिन्दी", "น้ำใจ", "தமிழ்", "玩家", "لاعب", "O’Neil 2", "བོད་པ"])
def test_a_name_may_be_in_any_script_and_is_kept_as_typed(browser, other_browser, name):
    browser.sign_up(name)
    other_browser.sign_in(name)

    assert browser.player.username == other_browser.player.username == name


@pytest.mark.parametrize(("name", "variant"), SAME)
def test_another_spelling_signs_in_and_cannot_sign_up(browser, name, variant):
    player = new_player(name)

    assert str(TAKEN) in browser.sign_up(variant).text
    browser.sign_in(variant)
    assert browser.player == player


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("A\u200bda", "U+200B"),
        ("Ada\u202e", "U+202E"),
        ("A\tda", "U+0009"),
        ("\u3164", "invisible"),
        ("Ada\ufe0f", "U+FE0F"),
        ("A\x07da", "U+0007"),
        ("<b>", "cannot hold “&lt;”"),
        ("...", "at least one letter"),
        ("   ", "required"),
        ("a" * 61, "at most 60"),
    ],
)
def test_a_bad_name_is_refused_with_its_cause(browser, name, cause):
    assert cause in browser.sign_up(name).text
    assert not Player.objects.exists()


def test_the_database_itself_refuses_a_second_spelling(db):
    new_player("Игрок")

    with pytest.raises(IntegrityError):
        Player.objects.bulk_create([Player(username="ИГРОК")])


def test_the_loser_of_a_race_for_a_name_is_told(new_site):
    site = new_site()
    rivals = [Visitor(site.serve().url) for _ in range(2)]

    def sign_up(visitor):
        return visitor.post("/accounts/signup/", {"username": "Ada", "password1": PASSWORD})

    with ThreadPoolExecutor() as threads:
        loser, winner = sorted(threads.map(sign_up, rivals), key=lambda r: r.status_code)

    assert (str(TAKEN) in loser.text, winner.status_code) == (True, 302)


def test_createsuperuser_keeps_to_the_same_rules(db):
    def create(name):
        call_command("createsuperuser", username=name, email="", interactive=False, verbosity=0)

    create(" हिन्दी Игрок ")

    assert Player.objects.get().username == "हिन्दी Игрок"
    with pytest.raises(CommandError, match="taken"):
        create("हिन्दी ИГРОК")
    with pytest.raises(CommandError, match="invisible"):
        create("A\u200bda")


def test_the_admin_keeps_to_the_same_rules(browser, staff, owner):
    new_player("Игрок")
    browser.force_login(staff)
    new = {"username": " ИГРОК", "password1": PASSWORD, "password2": PASSWORD}
    change = f"/admin/accounts/player/{owner.pk}/change/"

    assert str(TAKEN) in browser.post("/admin/accounts/player/add/", new).text
    assert (
        str(TAKEN) in browser.post("/admin/accounts/player/add/", new | {"username": "OWNER"}).text
    )
    assert str(TAKEN) in browser.post(change, {"username": "игрок"}).text
    browser.post(change, {"username": "Хозяин", "is_active": "on"})
    assert Player.objects.named("ХОЗЯИН").get() == owner


def test_a_guest_neither_shows_nor_blocks_a_name(browser, other_browser):
    page = browser.start()
    guest = browser.player

    assert all(guest.username not in browser.get(path).text for path in ("/", "/accounts/", page))
    assert "cannot hold" in other_browser.sign_up(guest.username).text
    assert other_browser.sign_up("Guest").status_code == 302


def test_a_player_changes_their_name_under_the_same_rules(browser, other_browser, owner, stranger):
    browser.sign_in()
    refusals = {
        "STRANGER": str(TAKEN),
        "a\u200bb": "invisible",
        "x" * 61: "at most 60",
        "": "required",
    }
    for name, cause in refusals.items():
        assert cause in browser.post("/accounts/name/", {"username": name}).text

    for name in ("OWNER", "  Straße  1 "):
        assert browser.post("/accounts/name/", {"username": name}).url == "/accounts/"

    assert browser.player.username == "Straße 1"
    assert other_browser.sign_in("STRASSE 1").status_code == 302
    assert not Player.objects.named("owner")


def test_a_new_name_reaches_the_rankings(browser, other_browser, owner, settings):
    settings.RANKINGS = True
    updating.join(owner)
    blocks_result(owner, 1, colours=10)
    browser.sign_in()
    board = "/rankings/blocks/10/"
    assert "owner" in other_browser.get(board).text

    browser.post("/accounts/name/", {"username": "Ada Lovelace"})

    assert "Ada Lovelace" in other_browser.get(board).text
