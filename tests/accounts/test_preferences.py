import pytest
from django.test import Client

from accounts.preferences import defaults


def choose(browser, **fields):
    return browser.post("/accounts/preferences/", fields)


@pytest.mark.parametrize("way_in", [None, "start", "sign_up"])
def test_any_subset_can_be_set_by_a_visitor_a_guest_or_an_account(browser, way_in):
    if way_in:
        getattr(browser, way_in)()
    assert browser.sees["preferences"] == defaults()

    assert choose(browser, theme="dark", sound="false").status_code == 204
    choose(browser, speed="instant", intro_blocks_seen="true")

    chosen = {"theme": "dark", "sound": False, "speed": "instant", "intro_blocks_seen": True}
    assert browser.sees["preferences"] == defaults() | chosen


def test_a_visitors_choice_costs_no_query(browser, django_assert_num_queries):
    with django_assert_num_queries(0):
        choose(browser, theme="dark")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"theme": "true"}, "system, light, dark"),
        ({"sound": "1"}, "true, false"),
        ({"x": ""}, "speed"),
    ],
)
def test_a_bad_choice_changes_nothing(browser, fields, cause):
    response = choose(browser, haptics="false", **fields)

    assert (response.status_code, cause in response.text) == (400, True)
    assert browser.sees["preferences"] == defaults()


def test_a_choice_needs_the_csrf_token(db):
    assert choose(Client(enforce_csrf_checks=True), theme="dark").status_code == 403


def test_a_spoilt_cookie_gives_the_defaults(browser):
    browser.cookies["preferences"] = "theme=<b>"

    assert browser.sees["preferences"] == defaults()


def test_choices_follow_a_visitor_into_an_account_whose_own_stand(browser, other_browser, owner):
    other_browser.sign_in()
    choose(other_browser, theme="light")
    choose(browser, theme="dark", speed="fast")
    browser.start()
    choose(browser, intro_marbles_seen="true")

    browser.sign_in()

    merged = {"theme": "light", "speed": "fast", "intro_marbles_seen": True}
    assert other_browser.sees["preferences"] == defaults() | merged
