from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import Permission
from django.utils import timezone

from accounts.admin.invitations import InvitationAdmin
from accounts.models import Invitation, Player
from accounts.signing_in.adapter import Adapter
from tests.support.clients import PASSWORD, Visitor
from tests.support.rounds import new_player

ADMIN = "/admin/accounts/invitation/"
FORM = {"title": "Class 7", "uses": 2, "expires_at_0": "2998-01-01", "expires_at_1": "12:00"}


@pytest.fixture(autouse=True)
def _sign_up_off(settings):
    settings.SIGN_UP = False


def link_of(invitation):
    return f"/accounts/invitation/{invitation.token}/"


def accept(client, invitation, name="Ada", password=PASSWORD):
    return client.post(link_of(invitation), {"username": name, "password1": password})


def test_each_account_takes_one_use_and_nothing_else_does(browser, other_browser, owner):
    invitation, round = Invitation.objects.create(), browser.start()
    assert "You are invited" in browser.get(link_of(invitation)).text
    accept(browser, invitation, password="short")
    accept(browser, invitation, name="OWNER")

    accept(browser, invitation)

    assert (browser.player.username, browser.get(round).status_code) == ("Ada", 200)
    assert "no longer works" in accept(other_browser, invitation, "Grace").text
    assert (Invitation.objects.get().used, Player.objects.count()) == (1, 2)


def test_a_name_that_is_lost_in_a_race_gives_its_use_back(browser, monkeypatch):
    monkeypatch.setattr(Adapter, "clean_username", lambda self, name, shallow=False: name)
    new_player("Ada")

    assert "is taken" in accept(browser, Invitation.objects.create()).text
    assert Invitation.objects.get().used == 0


def test_one_that_is_expired_or_unknown_makes_no_account(browser, settings):
    for invitation in (Invitation.objects.create(expires_at=timezone.now()), Invitation()):
        assert accept(browser, invitation).status_code == 410
    assert not Player.objects.exists()

    settings.SIGN_UP = True
    assert browser.get(link_of(invitation)).url == "/accounts/signup/"


def test_a_crowd_on_two_processes_gets_exactly_its_uses(new_site):
    site = new_site(THREEFALL_SIGN_UP="off")
    urls, invitation = [site.serve().url, site.serve().url], Invitation.objects.create(uses=3)

    def click_twice(number):
        visitor = Visitor(urls[number % 2])
        page = visitor.get(link_of(invitation)).text
        token = page.partition('name="csrfmiddlewaretoken" value="')[2][:64]
        form = {"username": f"Pupil {number}", "password1": PASSWORD, "csrfmiddlewaretoken": token}
        twin = Visitor(urls[1 - number % 2])
        twin.http.cookies.update(visitor.http.cookies)
        return [(each, form) for each in (visitor, twin)]

    clicks = [click for number in range(6) for click in click_twice(number)]
    with ThreadPoolExecutor(len(clicks)) as crowd:
        answers = crowd.map(lambda c: c[0].post(link_of(invitation), c[1]).status_code, clicks)

    assert sorted(answers) == [302] * 6 + [410] * 6
    assert (Invitation.objects.get().used, Player.objects.count()) == (3, 3)


def test_only_staff_who_may_invite_see_the_link(client, db):
    client.force_login(clerk := new_player(is_staff=True))
    clerk.user_permissions.set(Permission.objects.filter(codename="add_invitation"))
    page = client.post(f"{ADMIN}add/", FORM, follow=True)
    invitation = Invitation.objects.get()
    assert f"http://testserver{link_of(invitation)}" in page.text

    clerk.user_permissions.set(Permission.objects.filter(codename="view_invitation"))

    for path in (ADMIN, f"{ADMIN}{invitation.pk}/change/"):
        assert ("Class 7" in (text := client.get(path).text), invitation.token in text) == (
            True,
            False,
        )
    assert client.get(ADMIN, {"token__startswith": invitation.token[0]}).status_code == 400


def test_an_edit_undoes_no_use_that_comes_meanwhile(client, staff, monkeypatch):
    invitation = Invitation.objects.create()
    client.force_login(staff)
    save_form = InvitationAdmin.save_form
    monkeypatch.setattr(
        InvitationAdmin, "save_form", lambda *a, **k: invitation.use() or save_form(*a, **k)
    )

    client.post(f"{ADMIN}{invitation.pk}/change/", FORM)

    assert Invitation.objects.values_list("uses", "used").get() == (2, 1)
