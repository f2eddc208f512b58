import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from accounts.models import Player
from accounts.signing_in import limits
from tests.support.clients import PASSWORD, Visitor
from tests.support.limits import leave_uses

THROTTLED = "Too many failed attempts"


def admin_sign_in(browser, password=PASSWORD):
    return browser.post("/admin/login/?next=/admin/", {"username": "STAFF", "password": password})


def test_people_sign_up_out_and_in_without_mail(browser, mailoutbox):
    assert browser.sign_up("Ada").url == "/"
    assert browser.player.username == "Ada"

    browser.post("/accounts/logout/")
    assert browser.player is None

    browser.sign_in("Ada")
    assert browser.player.username == "Ada"
    assert not mailoutbox


def test_without_mail_no_page_offers_it(browser, owner):
    pages = [browser.get(f"/accounts/{page}/") for page in ("login", "signup")]
    browser.sign_in()
    pages += [browser.get(f"/accounts/{page}") for page in ("", "password/change/", "delete/")]

    for page in pages:
        assert page.status_code == 200
        assert "email" not in page.text.lower()
        assert "/password/reset/" not in page.text
    assert browser.get("/accounts/email/").status_code == 404
    assert browser.post("/accounts/password/reset/").status_code == 404


@pytest.mark.parametrize(("asked", "led"), [("/rounds/7/", "/rounds/7/"), ("//example.org/", "/")])
def test_signing_in_leads_on_to_a_page_of_this_site(browser, owner, asked, led):
    assert browser.sign_in(next=asked).url == led


def test_the_sign_in_form_carries_the_next_page(browser):
    page = browser.get("/accounts/", follow=True).text

    assert 'name="next" value="/accounts/"' in page
    assert "/accounts/signup/?next=%2Faccounts%2F" in page


@pytest.mark.parametrize(
    ("password", "cause"),
    [
        ("x7#k", "at least 8 characters"),
        ("password123", "too common"),
        ("830174926511", "entirely numeric"),
        ("marblemaster1", "too similar to the name"),
    ],
)
def test_a_weak_password_is_refused_with_its_cause(browser, password, cause):
    assert cause in browser.sign_up("Marblemaster", password).text
    assert not Player.objects.exists()


def test_a_deactivated_account_cannot_sign_in(browser, owner):
    Player.objects.update(is_active=False)

    assert "switched off" in browser.sign_in().text
    assert "do not match" in browser.sign_in(password="a guess").text
    assert browser.player is None


def test_the_operator_can_close_sign_up(browser, owner, settings):
    settings.SIGN_UP = False

    assert "Sign-up is closed" in browser.sign_up().text
    assert "/accounts/signup/" not in browser.get("/accounts/login/").text
    assert Player.objects.get() == owner


def test_five_failures_under_any_spelling_pause_that_name_alone(browser, owner, stranger):
    for spelling in ("owner", "OWNER", " Owner", "ｏwner", "oｗner"):
        assert "do not match" in browser.sign_in(spelling, "wrong").text

    assert THROTTLED in browser.sign_in("owner").text
    assert browser.sign_in("stranger").status_code == 302


def test_the_admins_sign_in_shares_the_throttle(browser, other_browser, staff):
    assert admin_sign_in(other_browser).url == "/admin/"
    for _ in range(5):
        assert "correct name and password" in admin_sign_in(browser, "wrong").text

    assert THROTTLED in admin_sign_in(browser).text
    assert THROTTLED in browser.sign_in("staff").text


def test_a_forwarding_header_does_not_choose_the_address(browser, owner, settings):
    leave_uses(2, limits.FAILURES_BY_IP.of_ip("127.0.0.1"))
    for number in (1, 2, 3):
        browser.defaults["HTTP_X_FORWARDED_FOR"] = f"192.0.2.{number}"
        page = browser.sign_in(f"nobody{number}").text
    assert THROTTLED in page

    browser.defaults["REMOTE_ADDR"] = "192.0.2.9"
    assert browser.sign_in().status_code == 302


def test_the_operator_can_switch_the_limits_off(visitor):
    name = Visitor(visitor.url).sign_up().name
    for _ in range(7):
        assert (
            "do not match"
            in visitor.post("/accounts/login/", {"login": name, "password": "wrong"}).text
        )

    assert visitor.sign_in(name).get("/accounts/").url.endswith("/accounts/")


def test_a_class_of_forty_signs_up_and_in_at_once_from_one_address(new_site):
    url = new_site(THREEFALL_RATE_LIMITS="on").serve().url

    def pupil(number):
        name = Visitor(url).sign_up(f"Pupil {number}").name
        later = Visitor(url)
        slip = later.post("/accounts/login/", {"login": name, "password": "a slip"})
        later.sign_in(name)
        return "do not match" in slip.text

    with ThreadPoolExecutor(40) as pupils:
        assert list(pupils.map(pupil, range(40))) == [True] * 40
    assert Player.objects.count() == 40


def test_the_operator_resets_a_password_without_mail(site, visitor):
    name = visitor.sign_up().name

    site.run("changepassword", name.upper(), input="a brand new secret\n" * 2)

    assert "/accounts/login/" in visitor.get("/accounts/").url
    assert visitor.sign_in(name, "a brand new secret").get("/accounts/").url.endswith("/accounts/")


def guess_at(name, browser):
    for _ in range(5):
        browser.sign_in(name, "a guess")
    assert f"{THROTTLED}. Try again in 5 minutes." in browser.sign_in(name).text


def test_a_strangers_guesses_do_not_lock_out_a_browser_that_the_owner_has_used(
    browser, other_browser, staff
):
    browser.sign_in("staff")
    browser.post("/accounts/logout/")

    guess_at("staff", other_browser)

    assert admin_sign_in(browser).url == "/admin/"
    browser.post("/accounts/logout/")
    guess_at("staff", browser)  # Guessing there is throttled as well.


def test_a_new_password_lifts_the_pause(browser, other_browser, owner):
    guess_at("owner", other_browser)
    owner.set_password("a brand new secret")
    owner.save()

    assert browser.sign_in("owner", "a brand new secret").status_code == 302


def switch(player, on):
    player.is_active = on
    player.save()


def test_a_rounds_page_names_the_cause_and_no_old_session_revives(browser, owner):
    browser.sign_in()
    round = browser.start()

    switch(owner, False)
    assert "This account is switched off" in browser.get(round).text
    switch(owner, True)
    page = browser.get(round)

    assert (page.status_code, "You are not signed in" in page.text) == (404, True)
    assert f'href="/accounts/login/?next={round}"' in page.text


def test_signing_up_does_not_bring_back_a_deactivated_guests_rounds(browser):
    browser.start()
    switch(browser.player, False)

    browser.sign_up()

    assert not browser.player.rounds.exists()


@pytest.mark.parametrize("page", ["/history/?game=blocks", "/competitions/", "/no/such/page/"])
def test_the_header_signs_in_and_up_and_leads_back(browser, settings, page):
    settings.COMPETITIONS = True
    header = browser.get(page).text.partition("</header>")[0]
    [sign_in] = re.findall(r'href="(/accounts/login/[^"]*)', header)
    [sign_up] = re.findall(r'href="(/accounts/signup/[^"]*)', browser.get(sign_in).text)[:1]

    assert browser.post(sign_up, {"username": "Ada", "password1": PASSWORD}).url == page


def test_a_limit_states_its_true_wait(browser, owner, monkeypatch):
    browser.sign_in()
    for _ in range(5):
        assert browser.post("/accounts/download/").status_code == 200
    assert "Try again in 10 minutes." in browser.post("/accounts/download/").text

    later = time.time_ns() + 7 * 60 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    refusal = browser.post("/accounts/download/")

    assert "Try again in 3 minutes." in refusal.text
    assert 120 < int(refusal["Retry-After"]) <= 180
