"""What staff save in the admin, and where it shows."""

import re
from html import unescape
from io import BytesIO

import pytest
from allauth.account.models import EmailAddress
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import escape
from PIL import Image

from games.models import Round
from identity.models import PAGES, Icon, Identity
from tests.config.operations.support import back_up, restore
from tests.support.identity import give_an_identity, picture
from tests.support.rounds import marbles_round

FORM = "/admin/identity/identity/1/change/"
NAME = 'Zoë’s "Club", <b> & Co'


@pytest.fixture
def admin(staff):
    client = Client()
    client.force_login(staff)
    return client


def upload(colour="teal"):
    return SimpleUploadedFile("logo.png", picture(colour))


def hidden(page, name):
    return unescape(re.search(f'name="{name}" value="([^"]*)"', page)[1])


def test_with_nothing_set_there_is_no_trace(client, admin):
    assert admin.get("/admin/identity/identity/", follow=True).redirect_chain == [(FORM, 302)]
    assert not Identity.objects.exists()
    before = client.get("/accounts/signup/").text
    assert admin.post(FORM, {"lists_storage": "on"}).status_code == 302

    for page in (before, client.get("/").text):
        assert "· Threefall</title>" in page
        assert not re.search("/identity/|site-links", page)
    for path in (*(f"/{page}/" for page in PAGES), "/identity/a.css", "/identity/a/96.png"):
        assert client.get(path).status_code == 404


def test_the_name_replaces_the_products_everywhere(admin, staff):
    admin.post(FORM, {"name": f"  {NAME}\n"})
    round = marbles_round(staff).get_absolute_url()
    for path in ("/", round, "/accounts/", "/nowhere/", "/admin/", FORM, "/offline/"):
        page = admin.get(path).text
        assert escape(NAME) in re.search("<title>(.*)</title>", page, re.S)[1], path
        assert "Threefall" not in page, path
        assert NAME not in page, path
    assert admin.get("/manifest.webmanifest").json()["name"] == NAME


def test_a_page_is_linked_once_it_has_text(client, admin, staff):
    admin.post(FORM, {"terms": "Be **kind**.", "welcome": "Hello, *class*."})

    assert "Be <strong>kind</strong>." in client.get("/terms/").text
    assert "Hello, <em>class</em>." in client.get("/").text
    round = marbles_round(staff).get_absolute_url()
    assert "<footer" not in admin.get(round).text
    for who, path, links in (
        (client, "/", 1),
        (client, "/accounts/signup/", 2),
        (admin, f"{round}menu/", 1),
    ):
        page = who.get(path).text
        assert page.count('href="/terms/"') == links
        assert "/imprint/" not in page


def test_a_page_costs_one_query_and_survives_its_failure(client, admin):
    give_an_identity(name="Club", accent="#ff00ff", welcome="Hello", terms="Terms")
    with CaptureQueriesContext(connection) as queries:
        sheet = re.search(r'"(/identity/\w+\.css)"', client.get("/").text)[1]
    assert sum("identity_" in query["sql"] for query in queries) == 1

    def fail(*args):
        raise OperationalError

    with connection.execute_wrapper(fail):
        assert "· Club</title>" in render_to_string("503.html")
        assert "· Club</title>" in client.get("/offline/").text
        assert "--accent" in client.get(sheet).text


def test_a_colour_and_a_logo_get_new_addresses_when_they_change(client, admin):
    def files():
        return re.findall(r'href="(/identity/[^"]+)"', client.get("/accounts/login/").text)

    admin.post(FORM, {"accent": "F0F", "logo": upload()})
    assert Identity.objects.get().accent == "#ff00ff"
    first = files()
    assert ["immutable" in client.get(path)["Cache-Control"] for path in first] == [True] * 3
    for icon in client.get("/manifest.webmanifest").json()["icons"]:
        assert icon["src"].startswith("/identity/")
        size = Image.open(BytesIO(client.get(icon["src"]).content)).size
        assert icon["sizes"] == "{}x{}".format(*size)

    admin.post(FORM, {"accent": "#00ff00", "logo": upload("red")})
    assert not set(first) & set(files())
    assert {client.get(path)["Cache-Control"] for path in first} == {"no-cache"}

    admin.post(FORM, {"remove_logo": "on"})
    assert (files(), Icon.objects.count()) == ([], 0)


def test_the_offline_page_is_kept_with_its_colour_and_logo(db, client):
    give_an_identity(accent="#ff00ff")
    named = set(re.findall(r'"(/identity/[^"]+)"', client.get(reverse("offline")).text))

    assert len(named) == 3
    assert named == set(
        re.findall(r'"(/identity/[^"]+)"', client.get(reverse("service_worker")).text)
    )


def test_the_same_form_with_another_file_is_no_repeat(admin):
    token = hidden(admin.get(FORM).text, "csrfmiddlewaretoken")
    digests = []
    for colour in ("red", "red", "blue"):
        admin.post(FORM, {"csrfmiddlewaretoken": token, "logo": upload(colour)})
        digests.append(Identity.objects.get().logo_digest)

    assert digests[0] == digests[1] != digests[2]
    assert admin.get(FORM.replace("change", "history")).text.count("Changed New logo") == 2


def test_an_old_page_undoes_nobodys_work(admin):
    shown = hidden(admin.get(FORM).text, "shown")
    admin.post(FORM, {"name": "Club", "logo": upload()})
    admin.post(FORM, {"shown": shown, "terms": "Be kind."})

    identity = Identity.objects.get()
    assert (identity.name, identity.terms, bool(identity.logo_digest)) == ("Club", "Be kind.", True)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("accent", "red}a{", "hexadecimal"),
        ("name", "a\x1bb", "control characters"),
        ("name", "a" * 61, "at most 60"),
        ("privacy", "a" * 30_001, "at most 30000"),
        ("logo", SimpleUploadedFile("logo.png", b"<svg/>"), "SVG"),
    ],
    ids=["colour", "control", "name", "text", "logo"],
)
def test_a_refusal_says_why_and_keeps_the_texts(admin, field, value, cause):
    page = admin.post(FORM, {"terms": "Be kind.", field: value}).text

    assert cause in page
    assert "Be kind." in page
    assert not Identity.objects.exists()


@pytest.mark.parametrize(
    ("setting", "on", "words"),
    [
        ("GUESTS", True, "as a guest"),
        ("MAIL", True, "email address"),
        ("OIDC", {"url": "https://id.example.org"}, "single sign-on"),
        ("RANKINGS", True, "rankings"),
        ("COMPETITIONS", True, "competition"),
        ("ACCESS_LOG", True, "logs each request"),
        ("RATE_LIMITS", True, "Against abuse"),
        ("BACKUPS", 12, "up to 12 days"),
    ],
)
def test_the_account_of_what_is_stored_follows_the_settings(
    db, client, settings, setting, on, words
):
    Identity.objects.create(pk=1, privacy="Ask the office.")
    for value in (on, type(on)()):
        setattr(settings, setting, value)
        assert (words in client.get("/privacy/").text) == bool(value)


def test_it_names_addresses_that_are_left_over_and_can_be_left_out(client, owner):
    Identity.objects.create(pk=1, privacy="Ask the office.")
    EmailAddress.objects.create(user=owner, email="owner@example.org")
    assert "email address" in client.get("/privacy/").text

    Identity.objects.update(lists_storage=False)
    assert "What this site stores" not in client.get("/privacy/").text


@pytest.mark.parametrize("path", ["/watch/token/", "/watch/token/replay/"])
def test_a_shared_round_links_to_the_legal_pages(client, owner, path):
    Identity.objects.create(pk=1, privacy="Ask the office.")
    Round.objects.filter(pk=marbles_round(owner).pk).update(watch_token="token")

    assert 'href="/privacy/"' in client.get(path).text


def test_a_backup_carries_it_all(new_site):
    new_site()
    give_an_identity(name=NAME, accent="#ff00ff", **dict.fromkeys(["welcome", *PAGES], "A\n\nß"))

    def stored():
        return list(Identity.objects.values()), {i.shape: bytes(i.png) for i in Icon.objects.all()}

    before, backup = stored(), back_up()
    Icon.objects.all().delete()
    Identity.objects.update(name="Another")
    restore(backup)

    assert stored() == before
