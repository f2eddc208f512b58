"""examples/bot.py, and what docs/protocol.md adds to it."""

import re
import subprocess
import sys

import httpx
import pytest

from games.models import Result
from tests.support.clients import PASSWORD, Visitor
from tests.support.services import wait_until
from tests.support.sites import ROOT

pytestmark = pytest.mark.once


def bot(url):
    command = [sys.executable, ROOT / "examples" / "bot.py", url]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


@pytest.mark.smoke
def test_it_clears_level_1(site):
    before = Result.objects.filter(progress=48).count()

    assert "Cleared 48 of 48 marbles" in bot(f"{site.url}/").stdout
    assert Result.objects.filter(progress=48).count() == before + 1


def test_it_says_so_where_guests_cannot_play(new_site):
    done = bot(new_site(THREEFALL_GUESTS="off").serve().url)

    assert (done.returncode, "began no round for a guest" in done.stderr) == (1, True)


def test_the_manuals_lines_sign_in_and_join_a_race(new_site):
    url = new_site(THREEFALL_COMPETITIONS="on").serve().url
    Visitor(url).sign_up("Robot")
    host = Visitor(url).sign_up()
    race = host.post("/competitions/races/", {"game": "marbles", "minutes": 1}).headers["Location"]
    code = re.search(r'data-code="(\w+)"', host.get(race).text)[1]
    manual = (ROOT / "docs" / "protocol.md").read_text()
    signing_in, joining, playing = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)

    with httpx.Client(base_url=url) as http:
        http.get("/")
        http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
        names = {"http": http, "name": "Robot", "password": PASSWORD, "code": code}
        exec(signing_in + joining, names)
        host.post(f"{race}start/")

        def begun():
            exec(playing, names)
            return "/rounds/" in names["location"]

        wait_until(begun)
        assert "Robot" in host.get(race).text
        assert http.get(names["location"]).status_code == 200
