"""Every address and form, for everyone who has no right to it: nothing is seen, nothing changed."""

import re
from urllib.parse import urlencode

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Permission
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import Player
from tests.support.rounds import new_player
from tests.sweeps import world as worlds
from tests.sweeps.survey import Page, Route, undone

pytestmark = [pytest.mark.once, pytest.mark.slow]

PUBLIC = re.compile(
    r"/($|manifest|levels/|help/|learn/|history/|watch/|accounts/|competitions/|admin/login/"
    r"|worker|offline/|b/|c/|boards/|daily/|puzzles/|join/"
    r"|identity/|contact/|privacy/|terms/|imprint/|rankings/(?!rounds/))"
)
"""Any other address belongs to the admin, or to a round's owner."""
SHOWN_WITH = {
    "an address": ("player", "emailaddress"),
    "an invitation's link": ("invitation",),
    "a draft": ("level",),
    "a competition's layout": ("competition",),
}
"""The models whose permissions show each secret. No permission shows the others."""
CHANGED_WITH = {
    "accounts_player": ("change_player", "delete_player"),
    "accounts_device": ("change_player", "delete_player"),
    "account_emailaddress": ("*_emailaddress", "delete_player"),
    "accounts_invitation": ("*_invitation",),
    "auth_group": ("*_group",),
    "games_level": ("*_level",),
    "games_pack": ("*_pack",),
    "games_madeboard": ("change_madeboard", "delete_player"),
    "games_savedstart": ("change_madeboard", "delete_player"),
    "games_revision": ("*_level",),
    "games_round": ("change_madeboard", "delete_player", "delete_competition"),
    "identity_": ("change_identity",),
    "competitions_": ("*_competition", "change_player", "delete_player"),
    "rankings_strike": ("change_reviewedresult", "delete_player"),
    "": ("delete_player",),
}
"""By the start of a table's name: the permissions with which others' rows in it may change."""
ADMINISTERED = sorted(model._meta.model_name for model in admin.site._registry)
FOLLOW_FROM_THE_REST = (
    "rankings_best",
    "rankings_bookmark",
    "django_admin_log",
    "config_",
    "games_usage",
)


@pytest.fixture
def world(db, every_feature):
    return worlds.build()


def signed_in(player):
    client = Client()
    client.force_login(player)
    return client


def forms_of(world):
    """As the owner and the admin would send them, with the most daring choices."""
    forms = {}
    for client in (signed_in(world.owner), signed_in(world.admin)):
        for route in world.routes():
            forms[route.path, ""] = Route(route.template, route.values, "POST", {"link": "off"})
            with undone(client):
                response = client.get(route.path)
            if response.status_code == 200 and "html" in response["Content-Type"]:
                for form in Page(route.path, response.text).forms:
                    for action, fields in variants(form, response.text):
                        forms[form.path, action] = Route(form.template, {}, "POST", fields)
    return list(forms.values())


def variants(form, html):
    if form.method != "POST":
        return
    if "_selected_action" not in form.fields:
        changes = {"title": "Changed", "name": "Changed", "is_superuser": "on"}
        yield "form", form.fields | {name: changes[name] for name in changes.keys() & form.fields}
        return
    for action in re.findall(r'<option value="([a-z_]+)"', html):
        yield action, form.fields | {"action": action, "post": "yes", "select_across": "1"}


def rows():
    every = (model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy)
    return {
        model._meta.db_table: {repr(row) for row in model._base_manager.values_list()}
        for model in every
        if not model._meta.db_table.startswith(FOLLOW_FROM_THE_REST)
    }


def check(client, world, routes, forms, others, permission=""):
    """`others` are the rows that stood before this client came."""
    verb, _, model = permission.partition("_")
    for route in routes:
        with undone(client):
            response = client.get(route.path)
        assert response.status_code < 500, route.path
        text = response.getvalue().decode(errors="replace").replace("\n", "/")
        for name, secret in world.secrets.items():
            given = any(
                str(value) in route.path and secret == value for value in route.values.values()
            )
            mailed = name == "an address" and "/confirm-email/" in route.path
            assert given or mailed or model in SHOWN_WITH.get(name, ()) or secret not in text, (
                f"{permission} sees {name} at {route.path}"
            )
        if response.status_code == 200 and not PUBLIC.match(route.path):
            assert permission, route.path
            assert route.path.startswith("/admin/"), (permission, route.path)
            assert model_of(route) in (None, model), (permission, route.path)

    for form in forms:
        with undone(client):
            with CaptureQueriesContext(connection) as queries:
                kind = "application/x-www-form-urlencoded"
                status = client.generic("POST", form.path, urlencode(form.fields), kind).status_code
            writes = any(query["sql"].startswith(("UPDATE", "DELETE")) for query in queries)
            after = rows() if writes else others
            chiefs = Player.objects.filter(is_superuser=True, is_active=True)
            assert not writes or [each.password for each in chiefs] == [world.admin.password], form
        assert status < 500, form
        for table in (table for table in others if others[table] - after[table]):
            allowed = next(v for start, v in CHANGED_WITH.items() if table.startswith(start))
            any_change = verb != "view" and f"*_{model}" in allowed
            assert permission in allowed or any_change, f"{permission} changes {table} by {form}"


@pytest.mark.parametrize("who", ["visitor", "guest", "player", "staff"])
def test_others_see_and_change_nothing_that_is_not_theirs(world, who):
    # Whoever holds a mailed link, an invitation or a race's link may use it.
    by_link = re.compile("/accounts/(confirm-email|invitation)/")
    forms = [form for form in forms_of(world) if not by_link.match(form.path)]
    assert len(forms) > 100
    others, client = rows(), Client()
    if who == "guest":
        client.post("/rounds/", {"game": "marbles"})
    elif who != "visitor":
        client = signed_in(new_player(is_staff=who == "staff"))

    # The next test has the admin's pages for staff.
    routes = [route for route in world.routes() if who != "staff" or "/admin/" not in route.path]
    check(client, world, routes, forms, others)


def model_of(route):
    """Whose pages in the admin the address belongs to, if any."""
    found = re.match(r"/admin/\w+/(\w+)/", route.path)
    return found[1] if found and found[1] in ADMINISTERED else None


def test_each_permission_opens_its_own_pages_and_no_others(world):
    """What many permissions together do not open, none of them does alone. That saves trials."""
    private = re.compile("/admin/|/rounds/[0-9]")
    routes = [route for route in world.routes() if private.match(route.path)]
    routes = list({r.path if model_of(r) else r.template: r for r in routes}.values())
    forms = [form for form in forms_of(world) if model_of(form) and set(form.fields) != {"link"}]
    others, staff = rows(), new_player(is_staff=True)
    client, every = signed_in(staff), Permission.objects.all()

    def try_out(permissions, models, name):
        staff.user_permissions.set(permissions)
        chosen = ([each for each in some if model_of(each) in models] for some in (routes, forms))
        check(client, world, *chosen, others, name)

    try_out(every.exclude(content_type__model__in=ADMINISTERED), [None], "the rest")
    for model in ADMINISTERED:
        try_out(every.exclude(content_type__model=model), [model], f"all but {model}'s")
        for permission in every.filter(content_type__model=model):
            try_out([permission], [model, None], permission.codename)
