"""What holds for every address and every form, for a visitor, a player and staff alike."""

import re
from urllib.parse import quote, urlencode

import pytest
from django.conf import settings as configured
from django.db import connection
from django.http import QueryDict
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils.encoding import force_bytes
from hypothesis import HealthCheck, given
from hypothesis import settings as trials
from hypothesis import strategies as st

import accounts.preferences
import accounts.urls
from config.web.middleware import POLICY
from games.marbles.levels.shipped import shipped_levels
from games.models import Level
from tests.leaderboards.support import new_race
from tests.support.rounds import marbles_round, play
from tests.sweeps.survey import Page, Route, names_read_by_views, routes, undone

AWKWARD = [
    *("", " ", "-1", "0", "1.5", "1e999", "NaN", "true", "null", "[]", '{"a": 1}', "٣", "²"),
    *(str(2**bits) for bits in (15, 31, 63, 64, 200)),
    *("9" * 5000, "a" * 5000, "[" * 5000, "0000-00-00", "9999-12-31", "0001-01-01", "23:59:59"),
    *(
        "\0",
        "a\0b",
        "a\r\nb: c",
        "\u202e",
        "💥",
        "ß" * 60,
        "%s",
        "'\"<b>",
        "../..",
        "//[",
        "http://[",
    ),
    *(b"\xff\xfe", b"\xed\xa0\x80", b"\xc0\x80"),
]
VALUES = st.sampled_from(AWKWARD) | st.binary(max_size=20) | st.integers().map(str)
WORST = [str(2**64), "http://["]
"""Every field gets these two, and a random few get the rest."""
FORM = "application/x-www-form-urlencoded"
CONTENT_TYPES = [
    "application/json",
    "multipart/form-data",
    "multipart/form-data; boundary=x; charset=utf-7",
    f"{FORM}; charset=unicode_escape",
    f"{FORM}; charset=nonsense",
]
COOKIES = [
    configured.SESSION_COOKIE_NAME,
    "sessionid",
    "csrftoken",
    "messages",
    accounts.preferences.COOKIE,
]
HEADERS = ["HX-Request", "HX-Target", "HX-Current-URL", "Referer", "User-Agent", "If-None-Match"]
# A visit may renew its session, and make what the clock has made due. Nobody's choice is in these.
KEPT_UP_BY_READING = re.compile(
    "accounts_device|threefall_cache|rankings_|competitions_competition"
)


@pytest.fixture
def addresses(owner, stranger, staff, every_feature):
    """With every feature on, and real things behind the addresses."""
    round = marbles_round(owner)
    play(round, *shipped_levels()[0]["solution"])
    round.watch_token = "watch-me"
    round.save()
    level = Level.objects.get(number=1)
    real = {
        "round_id": round.pk,
        "token": round.watch_token,
        "key": new_race(owner, minutes=5).key,
        "game": "marbles",
        "chunk": 0,
        "level_id": level.pk,
        "revision_id": level.current_id,
        "id": owner.pk,
        "app_label": "games",
    }
    return list(routes({name: str(value) for name, value in real.items()}))


def survey(client, addresses):
    """Reads every address, checks what holds for any page, and returns the forms."""
    forms = {}
    for route in addresses:
        with undone(client), CaptureQueriesContext(connection) as queries:
            response = client.get(route.path)
        written = re.findall(
            r'^(?:INSERT|UPDATE|DELETE)[^"\n]*"(\w+)', "\n".join(q["sql"] for q in queries), re.M
        )
        assert not [table for table in written if not KEPT_UP_BY_READING.match(table)], route.path
        assert response.status_code < 500, route.path
        assert response["Content-Security-Policy"] == POLICY, route.path
        if "html" in response.get("Content-Type", "") and not response.streaming:
            page = Page(route.path, response.text)
            assert not page.inline, route.path
            forms |= {(form.method, form.path, *sorted(form.fields)): form for form in page.forms}
    return list(forms.values())


@pytest.mark.once
def test_every_change_needs_the_csrf_token(addresses, staff):
    client = Client(enforce_csrf_checks=True)
    client.force_login(staff)
    for route in addresses:
        assert client.post(route.path).status_code == 403, route.path


def test_to_a_stranger_no_page_of_a_round_exists(addresses, client, stranger):
    client.force_login(stranger)
    own = [r.path for r in addresses if "round_id" in r.values and "/admin/" not in r.path]
    assert len(own) >= 5
    for path in own:
        assert {client.get(path).status_code, client.post(path).status_code} <= {404, 405}, path


def cookie_header(client, cookies):
    """The client's own and these, in octal escapes. Python's jar refuses control characters."""
    escaped = {
        name: '"' + "".join(f"\\{byte:03o}" for byte in force_bytes(value)) + '"'
        for name, value in cookies.items()
    }
    every = {name: morsel.coded_value for name, morsel in client.cookies.items()} | escaped
    return {"Cookie": "; ".join(f"{name}={value}" for name, value in every.items())}


def send(client, route, fields, values=None, kind=None, headers=None, cookies=None):
    path = route.template % (route.values | {n: quote(v) for n, v in (values or {}).items()})
    query = urlencode(route.fields | fields)
    headers = (headers or {}) | cookie_header(client, cookies or {})
    with undone(client):
        if route.method == "GET":
            response = client.get(path, QUERY_STRING=query, headers=headers)
        else:
            response = client.generic("POST", path, query, kind or FORM, headers=headers)
    assert response.status_code < 500, (route, fields)
    assert response["Content-Security-Policy"] == POLICY


@pytest.fixture
def asked_for(monkeypatch):
    """The names that views have looked for in a query or a form."""
    names = set()

    def spy_on(method):
        original = getattr(QueryDict, method)

        def spy(fields, name, *more):
            names.add(name)
            return original(fields, name, *more)

        monkeypatch.setattr(QueryDict, method, spy)

    for method in ("__getitem__", "__contains__", "getlist"):
        spy_on(method)
    return names


def spoiled(names):
    """Up to two of the names, each with an awkward value."""
    return (
        st.dictionaries(st.sampled_from(sorted(names)), VALUES, max_size=2) if names else st.none()
    )


def rarely(strategy):
    return st.integers(0, 4).flatmap(lambda n: strategy if n == 4 else st.none())


@pytest.mark.slow
@pytest.mark.parametrize("who", ["visitor", "owner", "staff"])
def test_no_page_changes_anything_by_get_leaves_the_csp_or_fails_on_bad_input(
    who, client, addresses, request, asked_for
):
    if who != "visitor":
        client.force_login(request.getfixturevalue(who))
    forms = survey(client, addresses)
    assert len(forms) > 5
    others = names_read_by_views() | {"next", "page", "p", "q", "o", "id__in"}
    posts = [Route(route.template, route.values, "POST") for route in addresses]

    for value in WORST:
        for form in forms:
            for name in form.fields.keys() - {"csrfmiddlewaretoken"}:
                send(client, form, {name: value})
        for route in addresses + posts:
            send(client, route, dict.fromkeys(others, value))
            # Each name that the view reads also goes alone, as one refusal could hide the next.
            asked_for.clear()
            send(client, route, {})
            tried = set()
            while untried := (others & asked_for) - tried:
                tried.add(name := min(untried))
                send(client, route, {name: value})

    @trials(max_examples=120, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(forms) | st.sampled_from(addresses + posts), st.data())
    def at_random(route, data):
        headers = data.draw(rarely(spoiled(HEADERS))) or {}
        send(
            client,
            route,
            data.draw(spoiled(route.fields or others)),
            data.draw(spoiled(route.values)),
            data.draw(rarely(st.sampled_from(CONTENT_TYPES))),
            {name: quote(value, safe="/:[") for name, value in headers.items()},
            data.draw(rarely(spoiled(COOKIES))),
        )

    at_random()


@pytest.mark.parametrize("place", ["path", "query", "field", "cookie"])
def test_a_nul_is_refused_wherever_it_is(db, client, place):
    headers = cookie_header(client, {"sessionid": "eight\0letters"} if place == "cookie" else {})
    path = {"path": "/watch/a%00/", "query": "/?a=%00"}.get(place, "/accounts/login/")
    response = client.post(path, {"login": "a\0" if place == "field" else "a"}, headers=headers)
    assert (response.status_code, "NUL" in response.text) == (400, True)
