"""Single sign-on, against the mock provider."""

from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from urllib.parse import parse_qs, urlsplit

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.core.management import CommandError, call_command
from flask import jsonify

from accounts.data.deletion import make_lost_guest
from accounts.models import Player
from accounts.signing_in.ways import Ways
from config.web.middleware import WAITING_FOR_THE_PROVIDER
from tests.support.authenticators import code_of, give_an_app
from tests.support.clients import Visitor
from tests.support.oidc import Provider, target_of
from tests.support.services import wait_until

NEW_PASSWORD = dict.fromkeys(["password1", "password2"], "a brand new secret")


@pytest.fixture
def ada(browser, provider, through):
    """The subject of a player with no password, who is signed in on `browser`."""
    through(browser, subject := provider.person(name="Ada"))
    return subject


def test_without_the_variables_there_is_no_trace_of_it(browser, owner):
    pages = [browser.get(f"/accounts/{page}/") for page in ("login", "signup")]
    browser.sign_in()

    for page in (*pages, browser.get("/accounts/")):
        assert "sign-on" not in page.text
    for path in ("oidc", "oidc/link", "oidc/prove", "oidc/callback", "unlink"):
        assert browser.post(f"/accounts/{path}/").status_code == 404


def test_the_first_visit_makes_the_account_with_the_guests_rounds_while_sign_up_is_off(
    browser, other_browser, provider, through, settings
):
    settings.SIGN_UP = False
    subject, round = provider.person(name="Ada Lovelace"), browser.start()
    assert "Use single sign-on" in browser.sign_up().text

    assert through(browser, subject, next=round).url == round
    through(other_browser, subject)

    assert browser.player == other_browser.player == Player.objects.get(username="Ada Lovelace")
    assert (Player.objects.count(), other_browser.get(round).status_code) == (1, 200)


def test_a_matching_name_or_address_takes_over_nothing(browser, provider, through, owner):
    EmailAddress.objects.create(user=owner, email="o@example.org", verified=True, primary=True)
    claims = {"preferred_username": "OWNER", "email": "o@example.org", "email_verified": True}

    through(browser, provider.person(**claims))

    assert (browser.player.username, browser.player.email) == ("OWNER 2", "")
    assert EmailAddress.objects.get().user == owner


@pytest.mark.parametrize(
    ("claims", "name"),
    [
        ({"preferred_username": "ada@example.org", "name": "Other"}, "ada"),
        ({"preferred_username": "💥", "name": "<b>Zoë\u200b\t(Ｚ)"}, "bZoë Ｚ"),
        ({"name": "x" * 200}, "x" * 60),
        ({"name": ["no text"], "email": "grace@example.org"}, "grace"),
        ({}, "Player"),
    ],
)
def test_the_providers_name_is_brought_within_the_rules(browser, provider, through, claims, name):
    through(browser, provider.person(**claims))

    assert browser.player.username == name


def test_a_player_links_it_and_unlinks_it(browser, other_browser, provider, through, owner):
    browser.sign_in()
    through(browser, subject := provider.person(name="Someone"), "link/")
    through(other_browser, subject)
    assert other_browser.player == owner == Player.objects.get(username="owner")

    browser.post("/accounts/unlink/")

    assert not SocialAccount.objects.exists()


def test_linking_needs_a_proof_and_takes_nobody_elses_link(other_browser, through, ada, owner):
    other_browser.sign_in()
    through(other_browser, ada, "link/")
    assert "leads to another account" in other_browser.get("/accounts/").text
    assert not Ways(owner).links

    other_browser.linger()
    assert other_browser.post("/accounts/oidc/link/").url.startswith("/accounts/reauthenticate/")


def test_the_last_way_in_stays(browser, other_browser, ada):
    assert "your only way" in browser.post("/accounts/unlink/").text
    assert SocialAccount.objects.exists()

    assert browser.get("/accounts/password/change/").url == "/accounts/password/set/"
    browser.post("/accounts/password/set/", NEW_PASSWORD)
    browser.post("/accounts/unlink/")

    assert not SocialAccount.objects.exists()
    assert other_browser.sign_in("Ada", NEW_PASSWORD["password1"]).status_code == 302


def test_without_a_password_the_provider_proves_who_is_deleting(browser, provider, through, ada):
    assert browser.download()["single_sign_on"][0]["subject"] == ada
    browser.linger()
    asked = browser.post("/accounts/delete/", follow=True)
    assert "Is it you?" in asked.text
    assert 'type="password"' not in asked.text
    query = parse_qs(urlsplit(target_of(browser.post("/accounts/oidc/prove/"))).query)
    assert (query["prompt"], query["code_challenge_method"]) == (["login"], ["S256"])

    assert "not linked" in through(browser, provider.person(), "prove/").text
    browser.post("/accounts/delete/")
    browser.post("/accounts/password/set/", NEW_PASSWORD)
    assert not Player.objects.get().has_usable_password()
    assert NEW_PASSWORD["password1"] not in repr(dict(browser.session))

    assert through(browser, ada, "prove/", next="/accounts/delete/").url == "/accounts/delete/"
    assert Player.objects.exists()
    browser.post("/accounts/delete/")
    assert not Player.objects.exists()


def test_a_deletion_that_is_cut_short_has_freed_the_link(browser, through, ada):
    give_an_app(gone := browser.player)
    make_lost_guest(gone)

    through(browser, ada)

    assert browser.player not in (gone, None)
    assert not gone.authenticator_set.exists()


def test_it_honours_a_second_step_and_keeps_no_token(browser, other_browser, through, ada):
    key = give_an_app(browser.player)

    assert through(other_browser, ada, next="/history/").url == "/accounts/2fa/authenticate/"
    assert other_browser.player is None
    kept = repr([dict(each.session) for each in (browser, other_browser)])
    done = other_browser.post("/accounts/2fa/authenticate/", {"code": code_of(key)})

    assert (done.url, other_browser.player) == ("/history/", browser.player)
    assert "token" not in kept
    assert not SocialToken.objects.exists()
    assert SocialAccount.objects.get().extra_data == {"name": "Ada"}


def test_an_account_that_is_switched_off_stays_out(other_browser, through, ada):
    Player.objects.update(is_active=False)

    assert through(other_browser, ada).url == "/accounts/inactive/"
    assert other_browser.player is None


def test_a_refusal_and_an_answer_for_another_browser_are_explained(
    browser, other_browser, provider, through
):
    round = browser.start()
    refused = through(browser, None)
    assert (refused.status_code, "refused to let you in" in refused.text) == (403, True)

    back = provider.answer(browser.post("/accounts/oidc/"), provider.person())
    assert "another browser" in other_browser.get(back).text
    assert (other_browser.player, browser.get(round).status_code) == (None, 200)


def test_another_providers_subject_is_another_person(other_browser, provider, ada, settings):
    old_url, before = provider.url, Player.objects.get()
    settings.OIDC = provider.settings | {"url": old_url.replace("localhost", "127.0.0.1")}
    assert not Ways(before).links
    with pytest.raises(CommandError, match=old_url):
        call_command("relink", "https://mistyped.example")

    call_command("relink", old_url, stdout=(said := StringIO()))

    assert (said.getvalue(), Ways(before).links[0].uid) == ("Links moved: 1\n", ada)


@pytest.mark.parametrize(
    "fault", ["down", "down on return", "slowed down", "wrong client", "no provider"]
)
def test_a_provider_that_fails_gives_a_clear_page_and_a_line_in_the_log(
    browser, settings, caplog, fault
):
    with Provider() as provider:
        settings.OIDC = provider.settings
        if fault == "no provider":
            provider.app.before_request(lambda: jsonify(["something", "else"]))
        if fault == "wrong client":
            provider.app.view_functions["oidc-provider-mock.issue_token"] = lambda: (
                jsonify(error="invalid_client"),
                401,
            )
        if fault == "slowed down":
            settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 0.1
            provider.answering.clear()
        if fault == "down":
            provider.stop()
        page = browser.post("/accounts/oidc/", {"next": "/history/"})
        if page.status_code == 200:
            back = provider.answer(page, provider.person())
            if fault == "down on return":
                provider.stop()
            page = browser.get(back)

    assert page.status_code == 503
    assert ("is not answering" if "down" in fault else "tell whoever runs") in page.text
    assert "login/?next=/history/" in page.text
    assert "THREEFALL_OIDC_URL" in caplog.text
    assert not Player.objects.exists()


def test_a_provider_that_hangs_holds_up_no_page_or_move(new_site):
    with ThreadPoolExecutor(12) as crowd, Provider() as provider:
        url = new_site(**provider.variables).serve().url
        provider.answering.clear()
        waiting = [crowd.submit(Visitor(url).post, "/accounts/oidc/") for _ in range(12)]
        wait_until(lambda: len(provider.asked) == WAITING_FOR_THE_PROVIDER)

        player = Visitor(url).sign_up()
        with player.connect(player.start()) as socket:
            socket.play(socket.state["legal"][0])

        assert len(provider.asked) == WAITING_FOR_THE_PROVIDER
        provider.answering.set()
        assert {each.result().status_code for each in waiting} <= {200, 503}
