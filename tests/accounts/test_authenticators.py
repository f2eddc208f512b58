"""Passkeys, authenticator apps and recovery codes. test_pages.py has them in a browser."""

import json
from datetime import timedelta
from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.authenticators import forms
from accounts.models import Device, Player
from accounts.signing_in import limits
from accounts.signing_in.ways import Ways, passkeys_work
from identity.models import Identity
from tests.support.authenticators import (
    Passkey,
    code_of,
    give_a_passkey,
    give_an_app,
    key_in,
    options_in,
)
from tests.support.clients import PASSWORD
from tests.support.limits import leave_uses

STEP, PROOF = "/accounts/2fa/authenticate/", "/accounts/reauthenticate/"
NEW_PASSKEY, BY_PASSKEY = "/accounts/passkeys/new/", "/accounts/passkeys/login/"


@pytest.fixture(autouse=True)
def _on_localhost(browser, other_browser):
    browser.defaults["HTTP_HOST"] = other_browser.defaults["HTTP_HOST"] = "localhost"


def add_passkey(browser, **fields):
    made = (key := Passkey()).create(options_in(browser.get(NEW_PASSKEY)))
    key.page = browser.post(NEW_PASSKEY, {"credential": made} | fields)
    return key


def by_passkey(browser, key, verified=True, **fields):
    answer = key.get(browser.post("/accounts/passkeys/challenge/").json(), verified)
    return browser.post(BY_PASSKEY, {"credential": answer} | fields)


@pytest.fixture
def passkey(browser, owner):
    browser.sign_in()
    return add_passkey(browser, name="Phone")


def rescue(*arguments):
    call_command("rescue", *arguments, stdout=(said := StringIO()))
    return said.getvalue()


def test_apps_and_passkeys_are_told_the_sites_name(browser, owner):
    Identity.objects.create(pk=1, name="Our Club")
    browser.sign_in()

    assert "issuer=Our%20Club" in browser.get("/accounts/2fa/app/").text
    assert '"name": "Our Club"' in json.dumps(options_in(browser.get(NEW_PASSKEY)))


def test_an_app_is_added_with_the_key_first_shown_and_then_asked_for(browser, other_browser, owner):
    browser.sign_in()
    key = key_in(browser.get("/accounts/2fa/app/"))
    assert key_in(browser.get("/accounts/2fa/app/")) == key
    assert "code is wrong" in browser.post("/accounts/2fa/app/", {"code": "1"}).text
    codes = browser.post("/accounts/2fa/app/", {"code": code_of(key)}, follow=True)
    assert Ways(owner).recovery_codes[9] in codes.text

    round = other_browser.start()
    assert other_browser.sign_in(next=round).url == STEP
    assert other_browser.player.is_guest
    assert other_browser.post(STEP, {"code": code_of(key)}).url == round
    assert (other_browser.player, owner.rounds.count()) == (owner, 1)


@pytest.mark.parametrize("kind", ["app", "recovery"])
def test_a_code_works_once(browser, other_browser, owner, kind):
    key = give_an_app(owner)
    code = code_of(key) if kind == "app" else Ways(owner).recovery_codes[0]

    for each in (browser, other_browser):
        each.sign_in()
        each.post(STEP, {"code": f"{code[:3]} {code[3:]}"})

    assert (browser.player, other_browser.player) == (owner, None)


def test_guessing_codes_is_throttled_and_the_step_can_be_left(browser, owner, stranger):
    key = give_an_app(owner)
    browser.sign_in()
    for _ in range(5):
        assert "code is wrong" in browser.post(STEP, {"code": "1"}).text
    assert "Too many failed" in browser.post(STEP, {"code": code_of(key)}).text

    browser.post("/accounts/logout/")
    browser.sign_in("stranger")
    assert browser.player == stranger


def test_new_recovery_codes_replace_the_old_and_go_with_the_last_authenticator(browser, owner):
    browser.sign_in()
    give_an_app(owner)
    old = Ways(owner).recovery_codes

    browser.post("/accounts/2fa/codes/")
    assert len({*old, *Ways(owner).recovery_codes}) == 20

    browser.post(f"/accounts/2fa/{Ways(owner).app.pk}/remove/")
    assert not Authenticator.objects.exists()


@pytest.mark.parametrize("signed_in_as_another", [False, True])
def test_the_admins_sign_in_asks_for_the_second_step(browser, staff, owner, signed_in_as_another):
    key = give_an_app(staff)
    if signed_in_as_another:
        browser.sign_in()
    form = {"username": "staff", "password": PASSWORD, "next": "/admin/games/"}

    assert browser.post("/admin/login/", form).url == STEP
    assert browser.get("/admin/").status_code == 302
    assert browser.post(STEP, {"code": code_of(key)}).url == "/admin/games/"
    assert browser.get("/admin/").status_code == 200


def test_a_passkey_signs_in_by_itself_with_the_guests_rounds(other_browser, owner, passkey):
    round = other_browser.start()

    assert by_passkey(other_browser, passkey, next=round).url == round
    assert (other_browser.player, owner.rounds.count()) == (owner, 1)
    assert passkey.page.url == "/accounts/2fa/codes/"


def test_a_passkey_is_a_second_step_and_a_proof(browser, other_browser, owner, passkey):
    page = other_browser.get(other_browser.sign_in().url)
    other_browser.post(STEP, {"credential": passkey.get(options_in(page))})
    assert other_browser.player == owner

    browser.linger()
    page = browser.get("/accounts/2fa/codes/", follow=True)
    assert Ways(owner).recovery_codes[0] not in page.text
    form = {"credential": passkey.get(options_in(page)), "next": "/accounts/2fa/codes/"}
    assert Ways(owner).recovery_codes[0] in browser.post(PROOF, form, follow=True).text


def test_a_passkey_that_is_unverified_or_removed_is_refused(browser, other_browser, owner, passkey):
    refused = by_passkey(other_browser, passkey, verified=False, next="/history/")
    assert refused.url == "/accounts/login/?next=%2Fhistory%2F"

    browser.post(f"/accounts/2fa/{Ways(owner).passkeys[0].pk}/remove/")

    assert "was not accepted" in other_browser.get(by_passkey(other_browser, passkey).url).text
    assert other_browser.player is None


@pytest.mark.parametrize(
    "answer", ["", "1", "[" * 9000, "9" * 5000, '{"response": 1}', '"a"' + " " * 20_000], ids=len
)
def test_a_malformed_answer_is_refused_wherever_it_is_sent(browser, other_browser, passkey, answer):
    def send(client, path):
        assert "was not accepted" in client.post(path, {"credential": answer}, follow=True).text

    send(browser, NEW_PASSKEY)
    send(browser, PROOF)
    send(other_browser, BY_PASSKEY)
    other_browser.sign_in()
    send(other_browser, STEP)


def test_passkeys_are_bounded_and_only_what_was_parsed_is_stored(browser, owner, monkeypatch):
    monkeypatch.setattr(forms, "MOST_PASSKEYS", 1)
    browser.sign_in()
    assert "at most 60" in add_passkey(browser, name="x" * 61).page.text
    made = json.loads(Passkey().create(options_in(browser.get(NEW_PASSKEY))))

    browser.post(NEW_PASSKEY, {"credential": json.dumps(made | {"junk": "\0"})})

    assert "junk" not in Ways(owner).passkeys[0].data["credential"]
    assert "Remove one first" in add_passkey(browser).page.text


def test_nobody_removes_their_last_way_in_or_anothers_passkey(browser, owner, stranger):
    keys = [give_a_passkey(player) for player in (stranger, owner, owner)]
    give_an_app(owner)
    owner.set_unusable_password()
    owner.save()
    browser.force_login(owner)
    browser.post(PROOF, {"code": Ways(owner).recovery_codes[0]})

    pages = [browser.post(f"/accounts/2fa/{key.pk}/remove/") for key in keys]

    assert "your only way" in pages[-1].text
    assert Ways(stranger).passkeys + Ways(owner).passkeys == [keys[0], keys[2]]


def test_every_change_needs_a_recent_proof(browser, owner, passkey):
    browser.linger()
    remove = f"2fa/{Ways(owner).passkeys[0].pk}/remove"

    for path in ("2fa/app", "2fa/codes", "passkeys/new", "name", remove):
        assert browser.post(f"/accounts/{path}/").url == f"{PROOF}?next=/accounts/{path}/"
    assert "not your password" in browser.post(PROOF, {"password": "wrong"}).text
    browser.post(PROOF, {"password": PASSWORD})
    assert browser.get("/accounts/name/").status_code == 200


@pytest.mark.parametrize(
    ("host", "secure", "offered"),
    [
        ("play.example.org", True, True),
        ("localhost:8000", False, True),
        ("play.example.org", False, False),
        ("notlocalhost", False, False),
        ("127.0.0.1", False, False),
        ("192.0.2.7", True, False),
        ("[::1]:8443", True, False),
    ],
)
def test_passkeys_are_offered_only_where_they_work(browser, owner, rf, host, secure, offered):
    assert passkeys_work(rf.get("/", HTTP_HOST=host, secure=secure)) == offered
    pages = [browser.get("/accounts/login/", HTTP_HOST=host, secure=secure)]
    browser.sign_in()
    pages.append(browser.get("/accounts/", HTTP_HOST=host, secure=secure))

    assert ["passkey" in page.text.lower() for page in pages] == [offered, offered]


def test_challenges_are_limited_and_their_sessions_are_brief(browser, settings):
    leave_uses(1, limits.SIGN_INS.of_ip("127.0.0.1"))

    answers = [browser.post("/accounts/passkeys/challenge/").status_code for _ in range(2)]

    assert answers == [200, 429]
    assert Device.objects.get().expire_date <= timezone.now() + timedelta(days=1)


def test_the_download_lists_them_without_their_secrets(browser, owner, passkey):
    give_an_app(owner)

    listed = browser.download()["authenticators"]

    assert [(each.pop("type"), each.pop("name")) for each in listed] == [
        ("webauthn", "Phone"),
        ("recovery_codes", None),
        ("totp", None),
    ]
    assert {key for each in listed for key in each} == {"created_at", "last_used_at"}


def test_a_rescue_lets_in_a_player_who_waits_at_the_second_step(browser, other_browser, passkey):
    other_browser.sign_in()

    assert rescue("OWNER") == "owner has no second step now, and signs in with their password\n"

    assert other_browser.get(STEP, follow=True).redirect_chain == [("/accounts/login/", 302)]
    assert (other_browser.sign_in().url, browser.player) == ("/", None)
    with pytest.raises(CommandError, match="No player"):
        rescue("nobody")


def test_a_rescue_gives_a_password_to_whoever_had_only_a_passkey(browser, owner):
    give_a_passkey(owner)
    Player.objects.update(password="!")

    browser.sign_in(password=rescue("owner").split()[-1])

    assert browser.player == owner


def test_a_code_in_full_width_digits_counts(browser, owner):
    code = "".join(chr(ord(digit) + 0xFEE0) for digit in code_of(give_an_app(owner)))
    browser.sign_in()

    browser.post(STEP, {"code": f"{code[:3]}\u3000{code[3:]}"})

    assert browser.player == owner
