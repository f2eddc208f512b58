"""How the scripts' words reach a page."""

import gzip
import re

import pytest
from django.template.loader import render_to_string
from django.utils import translation

from config.web import words
from games.engine.catalogue import GAMES
from tests.support.clients import Visitor
from tests.words import pseudo

pytestmark = pytest.mark.once
ADDRESS = re.compile(r'src="(/words/[^"]+)"')


@pytest.fixture
def address(settings, locale):
    """As an error page names it, which is rendered with no request and no database."""
    settings.LOCALE_PATHS, settings.LANGUAGES = [locale], [("en", "en"), (pseudo.CODE, "")]
    with translation.override(pseudo.CODE):
        [found] = ADDRESS.findall(render_to_string("500.html"))
    yield found
    words._script.cache_clear()


def test_an_english_page_loads_no_catalogue(client, db):
    page = client.get("/").text

    assert '<html lang="en"' in page
    assert not ADDRESS.search(page)


def test_a_catalogue_is_kept_for_good_and_needs_no_database(
    client, owner, address, django_assert_num_queries
):
    client.force_login(owner)
    with django_assert_num_queries(0):
        response = client.get(address)

    assert "Connection lost." in response.text
    assert "immutable" in response["Cache-Control"]
    assert "Cookie" not in response.get("Vary", "")


def test_another_versions_address_gets_todays_words_but_not_to_keep(client, address):
    response = client.get(f"/words/{pseudo.CODE}.0123456789ab.js")

    assert response.content == client.get(address).content
    assert response["Cache-Control"] == "no-store"


def test_the_admins_words_are_left_out(client, staff, settings):
    settings.LANGUAGE_CODE = "de"
    client.force_login(staff)

    assert "Tomorrow" in client.get("/admin/jsi18n/").text
    assert "Tomorrow" not in client.get("/words/de.0123456789ab.js").text


def test_an_unknown_language_has_no_catalogue(client, db):
    assert client.get("/words/xx.0123456789ab.js").status_code == 404


def test_a_rounds_page_weighs_under_100_kib_with_its_catalogue(full_site):
    visitor = Visitor(full_site.url)
    for game in GAMES:
        page = visitor.get(f"/rounds/{visitor.start(game)}/")
        files = map(visitor.get, set(re.findall(r'"(/(?:static|words)/[^"#]+)', page.text)))

        weight = sum(len(gzip.compress(each.content)) for each in [page, *files])

        assert ADDRESS.search(page.text)
        assert weight < 100 * 1024
