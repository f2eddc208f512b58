"""Starting rounds, who may see them, error pages, and what a round's page weighs."""

import gzip
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.test import Client
from PIL import Image

from games.engine.catalogue import GAMES
from games.models import Level, Round
from tests.support.rounds import marbles_round

HOME_LINK = 'href="/"'


def static_file(url):
    return Path(finders.find(url.removeprefix("/static/")))


def test_a_visitor_starts_a_round_as_a_guest(client, db):
    assert "csrftoken" in client.get("/").cookies

    response = client.post("/rounds/", {"game": "marbles", "level": "2"})

    round = Round.objects.get()
    assert response["Location"] == f"/rounds/{round.pk}/"
    assert round.player.is_guest
    assert round.revision.layout in client.get(response["Location"]).text


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        ({"game": "chess"}, "Choose a game"),
        ({"game": "marbles", "level": "99"}, "no such level"),
        ({"game": "blocks", "colours": "4"}, "Choose 5 to 10 colours"),
    ],
)
def test_a_bad_choice_is_explained_and_starts_nothing(client, db, form, reason):
    response = client.post("/rounds/", form)

    assert response.status_code == 400
    assert reason in response.text
    assert not Round.objects.exists()


@pytest.mark.parametrize("page", ["", "settings/", "menu/", "result/"])
def test_only_its_owner_sees_a_round_and_no_cache_keeps_it(client, owner, staff, page):
    path = marbles_round(owner).get_absolute_url() + page
    assert client.get(path).status_code == 404
    client.force_login(staff)
    assert client.get(path).status_code == 404

    client.force_login(owner)

    assert "no-store" in client.get(path)["Cache-Control"]


def test_a_levels_title_stays_text(client, owner):
    Level.objects.filter(number=1).update(title="<b>Bold</b>")
    path = marbles_round(owner).get_absolute_url()
    client.force_login(owner)

    for page in ("/levels/marbles/", path, path + "settings/"):
        assert "&lt;b&gt;Bold" in client.get(page).text
        assert "<b>Bold" not in client.get(page).text


def test_the_home_page_stands_with_no_level_published(client, db):
    Level.objects.update(retired=True)

    page = client.get("/").text

    assert "No level is published" in client.get("/levels/marbles/").text
    assert "Play Marbles" not in page


@pytest.mark.parametrize("on", [False, True])
def test_rankings_and_competitions_show_only_when_switched_on(client, db, settings, on):
    settings.RANKINGS = settings.COMPETITIONS = on

    home = client.get("/").text

    assert ('href="/rankings/"' in home, 'href="/competitions/"' in home) == (False, on)
    assert ('href="/rankings/"' in client.get("/competitions/").text) is on
    assert ("not switched on" not in client.get("/help/marbles/").text) is on


@pytest.mark.parametrize("name", ["400", "403", "403_csrf", "404", "429", "500"])
def test_every_error_page_renders_with_no_request_and_leads_home(name):
    page = render_to_string(f"{name}.html")

    assert HOME_LINK in page
    assert "shell/base.css" in page


def test_real_errors_get_those_pages(db, settings):
    strict = Client(enforce_csrf_checks=True)
    settings.ALLOWED_HOSTS = ["testserver"]

    assert "That form has expired" in strict.post("/rounds/").text
    assert "Nothing is here" in strict.get("/help/chess/").text
    assert "That did not work" in strict.get("/", headers={"host": "elsewhere"}).text


def test_the_site_can_be_installed_with_its_own_icons(client, db):
    [address] = re.findall(r'rel="manifest" href="(.*?)"', client.get("/").text)

    manifest = client.get(address).json()

    assert manifest["display"] == "standalone"
    assert {icon["sizes"] for icon in manifest["icons"]} == {"192x192", "512x512"}
    for icon in manifest["icons"]:
        with Image.open(static_file(icon["src"])) as image:
            assert f"{image.width}x{image.height}" == icon["sizes"]


@pytest.mark.parametrize("game", GAMES)
def test_a_rounds_page_weighs_under_100_kib_with_all_that_it_loads(client, db, game):
    page = client.post("/rounds/", {"game": game}, follow=True).content
    files = {static_file(url) for url in re.findall(r'"(/static/[^"#]+)', page.decode())}

    weight = sum(len(gzip.compress(body)) for body in [page, *map(Path.read_bytes, files)])

    assert {"socket.js", "renderer.js", "htmx-2.min.js"} <= {file.name for file in files}
    assert weight < 100 * 1024
