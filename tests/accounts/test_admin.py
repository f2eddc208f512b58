"""Who may grant what, and pages that are out of date."""

import re
from html import unescape

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission

from accounts.data.deletion import delete_player
from accounts.models import Invitation, Player
from tests.leaderboards.support import blocks_result, competition
from tests.support.authenticators import give_a_passkey, give_an_app
from tests.support.rounds import new_player
from tests.sweeps.survey import Page

PLAYERS, GROUPS = "/admin/accounts/player/", "/admin/auth/group/"
NEW_PASSWORD = dict.fromkeys(["password1", "password2"], "a brand new secret")


def permission(codename):
    return Permission.objects.get(codename=codename)


@pytest.fixture
def clerk(client, db):
    """Staff who may change and delete players and groups, and nothing else."""
    clerk = new_player("clerk", is_staff=True)
    held = ["change_player", "delete_player", "change_group"]
    clerk.user_permissions.set(map(permission, held))
    client.force_login(clerk)
    return clerk


def open_form(client, player):
    """The fields of the player's page, as a browser would send them."""
    page = client.get(f"{PLAYERS}{player.pk}/change/").text
    shown = unescape(re.search(r'name="shown" value="([^"]*)"', page)[1])
    ticked = re.findall(r'<input type="checkbox" name="(\w+)"[^>]* checked', page)
    held = re.findall(r'<option value="(\d+)" selected', page.partition('"user_permissions"')[2])
    form = {"username": player.username, "shown": shown, "user_permissions": held}
    return form | dict.fromkeys(ticked, "on")


def save(client, player, form):
    response = client.post(f"{PLAYERS}{player.pk}/change/", form)
    player.refresh_from_db()
    return response


def test_nobody_grants_more_than_they_hold(client, clerk, owner):
    editors = Group.objects.create(name="Editors")
    editors.permissions.add(beyond := permission("change_level"))
    own = Group.objects.create(name="Clerks")

    for player in (clerk, owner):
        form = open_form(client, player)
        for more in (
            {"is_superuser": "on"},
            {"user_permissions": beyond.pk},
            {"groups": editors.pk},
        ):
            assert "errorlist" in save(client, player, form | more).text
    client.post(f"{GROUPS}{own.pk}/change/", {"name": "Clerks", "permissions": beyond.pk})
    assert client.post(f"{GROUPS}{editors.pk}/change/", {"name": "Mine"}).status_code == 403

    assert not Player.objects.filter(is_superuser=True).exists()
    assert (list(beyond.user_set.all()), list(beyond.group_set.all())) == ([], [editors])
    save(
        client,
        owner,
        open_form(client, owner) | {"user_permissions": permission("change_group").pk},
    )
    assert owner.user_permissions.count() == 1


@pytest.mark.parametrize("more", [{"is_superuser": True}, {"is_active": False}, {}])
def test_nobody_touches_someone_who_holds_more(client, clerk, owner, more):
    senior = new_player("senior", is_staff=True, **more)
    senior.user_permissions.add(permission("change_level"))
    chosen = {"_selected_action": senior.pk, "post": "yes"}

    assert client.post(f"{PLAYERS}{senior.pk}/password/", NEW_PASSWORD).status_code == 403
    assert save(client, senior, {"username": "junior"}).status_code == 403
    assert client.post(f"{PLAYERS}{senior.pk}/delete/", {"post": "yes"}).status_code == 403
    assert client.post(PLAYERS, chosen | {"action": "delete_selected"}).status_code == 403
    assert "Nobody was" in client.post(PLAYERS, chosen | {"action": "sign_out"}, follow=True).text
    assert client.post(f"{PLAYERS}{owner.pk}/password/", NEW_PASSWORD).status_code == 302


def test_an_older_page_saves_only_what_was_changed_on_it(client, staff, owner):
    client.force_login(staff)
    owner.user_permissions.add(revoked := permission("change_level"))
    older, newer = open_form(client, owner), open_form(client, owner)
    del newer["is_active"]
    save(client, owner, newer | {"user_permissions": []})

    granted = permission("view_round")
    save(
        client, owner, older | {"username": "renamed", "user_permissions": [revoked.pk, granted.pk]}
    )

    assert (owner.username, owner.is_active) == ("renamed", False)
    assert list(owner.user_permissions.all()) == [granted]


@pytest.mark.parametrize("by_the_admin", [False, True])
def test_a_deleted_players_name_leaves_the_admins_log(client, staff, by_the_admin):
    client.force_login(staff)
    save(client, player := new_player("Ada"), open_form(client, player) | {"username": "Adaline"})

    if by_the_admin:
        client.post(f"{PLAYERS}{player.pk}/delete/", {"post": "yes"})
    else:
        delete_player(player)

    assert {entry.object_repr for entry in LogEntry.objects.all()} == {""}
    assert "A deleted player" in client.get("/admin/").text
    assert not Player.objects.filter(pk=player.pk).exists()


def test_the_admins_log_words_a_guest_when_it_is_shown(client, browser, staff):
    browser.start()
    client.force_login(staff)

    client.post(page := f"{PLAYERS}{browser.player.pk}/change/", {})

    assert LogEntry.objects.get().object_repr == ""
    assert f'<a href="{page}">Guest</a>' in client.get("/admin/").text


def test_permissions_are_worded_when_they_are_shown(client, staff):
    client.force_login(staff)
    Permission.objects.update(name="stored")

    page = client.get(f"{GROUPS}add/").text

    assert "People | player | Can change player" in page


def beside_the_features(client, page):
    """The first page lists every feature, with the variable that switches it on."""
    return re.sub('<ul class="switches">.*?</ul>', "", client.get(page).text, flags=re.DOTALL)


def test_apps_that_are_switched_off_leave_no_trace_and_lose_nothing(client, staff, owner, settings):
    client.force_login(staff)
    settings.RANKINGS = settings.COMPETITIONS = True
    owner.user_permissions.add(hidden := permission("change_competition"))
    client.post(f"/admin/competitions/competition/{competition().pk}/change/", {"title": "Cup"})
    strike = {"action": "strike", "_selected_action": blocks_result(owner, 1).pk}
    client.post("/admin/rankings/reviewedresult/", strike)
    pages = ["/admin/", "/admin/games/round/", f"{PLAYERS}{owner.pk}/change/", f"{GROUPS}add/"]

    for on in (True, False):
        settings.RANKINGS = settings.COMPETITIONS = on
        for page in pages:
            assert (
                bool(re.search("competition|ranking", beside_the_features(client, page), re.I))
                == on
            ), page

    save(client, owner, open_form(client, owner))
    assert list(owner.user_permissions.all()) == [hidden]


def test_people_are_under_one_heading_with_only_what_the_site_has(client, staff, owner, settings):
    client.force_login(staff)
    pages = ["/admin/", f"{PLAYERS}{owner.pk}/change/", f"{PLAYERS}add/", f"{GROUPS}add/"]
    absent = "mail|invitation|social|authenticator|sign-on|LDAP|Authorization"
    for page in (*pages, f"{PLAYERS}{owner.pk}/password/"):
        assert not re.findall(absent, beside_the_features(client, page), re.I), page

    settings.MAIL, settings.SIGN_UP = True, False

    apps = {app["name"]: app["models"] for app in client.get("/admin/").context["app_list"]}
    listed = [model["name"] for model in apps.pop("People")]
    assert listed == ["Players", "Invitations", "Groups", "Email addresses"]
    assert not any("Accounts" in name or "Auth" in name for name in apps)


def test_not_even_a_superuser_reaches_a_players_keys(client, staff, owner):
    client.force_login(staff)
    key = give_an_app(owner)

    page = client.get(f"{PLAYERS}{owner.pk}/change/").text

    assert ("Authenticator app" in page, key in page) == (True, False)
    for model in ("mfa/authenticator", "socialaccount/socialaccount", "socialaccount/socialapp"):
        assert client.get(f"/admin/{model}/").status_code == 404
    assert client.get(PLAYERS, {"authenticator__data__secret": key}).status_code == 400


def test_staff_cannot_disable_a_password_that_is_the_last_way_in(client, staff, owner):
    client.force_login(staff)
    page, form = (
        f"{PLAYERS}{owner.pk}/password/",
        {"usable_password": "false", "unset-password": ""},
    )
    assert "only way to sign in" in client.post(page, form).text

    give_a_passkey(owner)

    assert client.post(page, form).status_code == 302
    assert not Player.objects.get(pk=owner.pk).has_usable_password()


def test_no_permission_is_offered_that_opens_nothing(client, staff):
    client.force_login(staff)
    page = client.get("/admin/auth/group/add/").text

    assert "Can view chore" in page
    assert "Can change level" in page
    for model in ("receipt", "content type", "log entry", "permission", "revision"):
        assert f"Can change {model}" not in page


def test_saving_a_player_leaves_their_name_as_it_was_typed(client, staff):
    client.force_login(staff)
    player = new_player("Ada²")

    save(client, player, open_form(client, player) | {"is_staff": "on"})

    player.refresh_from_db()
    assert (player.username, player.is_staff) == ("Ada²", True)


def test_an_address_that_staff_delete_is_gone_for_good(client, staff, owner):
    client.force_login(staff)
    form = {"user": owner.pk, "email": "own@example.org", "primary": "on"}
    client.post("/admin/account/emailaddress/add/", form)
    assert Player.objects.get(pk=owner.pk).email == "own@example.org"

    address = owner.emailaddress_set.get()
    client.post(f"/admin/account/emailaddress/{address.pk}/delete/", {"post": "yes"})
    assert Player.objects.get(pk=owner.pk).email == ""

    delete_player(owner)
    assert list(LogEntry.objects.values_list("object_repr", flat=True)) == ["", ""]


def test_an_older_page_leaves_a_time_alone_in_any_zone(client, staff, settings):
    settings.TIME_ZONE = "Europe/Paris"
    client.force_login(staff)
    invitation = Invitation.objects.create(title="Class", uses=30, expires_at="2998-01-01 09:00Z")
    path = f"/admin/accounts/invitation/{invitation.pk}/change/"
    [form] = (each for each in Page(path, client.get(path).text).forms if "shown" in each.fields)
    Invitation.objects.update(expires_at="2999-01-01 09:00Z")

    client.post(path, form.fields | {"title": "Club"})

    invitation.refresh_from_db()
    assert (invitation.title, invitation.expires_at.year) == ("Club", 2999)


def test_the_only_superuser_cannot_lock_themselves_out_unwarned(client, staff):
    client.force_login(staff)
    page, rights = f"{PLAYERS}{staff.pk}/", {"is_active": 1, "is_staff": 1, "is_superuser": 1}

    for lost in rights:
        kept = {right: 1 for right in rights if right != lost} | {"username": "staff"}
        assert "no superuser" in client.post(f"{page}change/", kept).text
    assert "no superuser" in client.post(f"{page}delete/", {"post": "yes"}).text
    assert "only superuser" in client.get("/accounts/delete/").text

    new_player(is_staff=True, is_superuser=True)
    assert "only superuser" not in client.get("/accounts/delete/").text
    assert client.post(f"{page}change/", kept).status_code == 302


def test_only_permissions_that_allow_something_are_offered(client, staff, settings):
    settings.MAIL = True
    client.force_login(staff)

    form = client.get("/admin/auth/group/add/").context["adminform"].form

    offered = {each.codename for each in form.fields["permissions"].queryset}
    assert {"view_round", "add_level", "delete_emailaddress", "view_chore"} <= offered
    assert not offered & {"add_round", "change_round", "delete_round", "add_emailaddress"}
