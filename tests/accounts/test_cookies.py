"""Sharing a host with other sites, which see and set the same cookies whatever their port."""

import pytest

from accounts.sessions.store import SHARED_COOKIE
from tests.support.clients import Visitor


def session_cookie(visitor):
    [cookie] = [each for each in visitor.http.cookies if each.name.endswith("-session")]
    return cookie


@pytest.mark.once
def test_two_sites_on_one_host_keep_their_own_guests(visitor, new_site):
    round_id = visitor.start()
    neighbour = Visitor(new_site().serve().url)
    neighbour.http = visitor.http
    neighbour.start()

    assert visitor.get(f"/rounds/{round_id}/").status_code == 200


def test_another_django_sites_session_is_neither_needed_nor_touched(browser):
    browser.cookies[SHARED_COOKIE] = theirs = "a" * 32
    browser.get("/history/")
    round = browser.start()
    assert browser.cookies[SHARED_COOKIE].value == theirs

    del browser.cookies[SHARED_COOKIE]

    assert browser.get(round).status_code == 200


@pytest.mark.parametrize("signs_up", [False, True])
def test_whoever_holds_the_cookie_of_format_1_keeps_their_rounds(visitor, signs_up):
    round_id = (visitor.sign_up() if signs_up else visitor).start()
    session_cookie(visitor).name, old = SHARED_COOKIE, Visitor(visitor.url)
    for cookie in visitor.http.cookies:
        if cookie.name == SHARED_COOKIE:
            old.http.cookies.set_cookie(cookie)

    with old.connect(round_id) as socket:
        assert socket.version == 0
    assert old.get(f"/rounds/{round_id}/").status_code == 200

    assert SHARED_COOKIE not in old.http.cookies
    assert session_cookie(old).expires
    assert old.get(f"/rounds/{round_id}/").status_code == 200
