"""Every page and form of a site that lies under a path of its host."""

import re
from urllib.parse import urlsplit

import pytest
import requests

from accounts.models import Player
from accounts.signing_in.ways import Ways
from tests.leaderboards.support import BOTH_ON
from tests.support.clients import Visitor
from tests.support.rounds import new_player
from tests.support.services import free_port, wait_until
from tests.sweeps.survey import Page

pytestmark = pytest.mark.once

ROOT = "/school/games"
ADDRESS = re.compile(r"""(?:["'(]|url=|next=)((?:https?://127[\d.:]+)?/(?![/>])[^"'\s<>)]*)["')]""")
LEAVES = re.compile("logout|delete|password|devices")


@pytest.fixture
def full_site(new_site, mailbox, every_feature, settings):
    port = free_port()
    url = f"http://127.0.0.1:{port}{ROOT}"
    site = new_site(DATABASE_URL="", EMAIL_URL=mailbox.url, THREEFALL_URL=f"{url}/", **BOTH_ON)
    server = site.serve(port)
    server.url, settings.SECRET_KEY = url, (site.folder / "secret-key").read_text().strip()
    yield site
    assert "Traceback" not in server.log, server.log


def strays(answer):
    """Whatever in an answer leads outside the path."""
    is_text = re.search("html|json|javascript", answer.headers.get("Content-Type", ""))
    is_data = "Content-Disposition" in answer.headers or answer.url.endswith("/jsi18n/")
    found = ADDRESS.findall(answer.text) if is_text and not is_data else []
    found += filter(None, [answer.headers.get("Location"), *(c.path for c in answer.cookies)])
    paths = {urlsplit(address).path for address in found}
    outside = (path for path in paths if path.startswith("/") and not path.startswith(f"{ROOT}/"))
    return {f"{answer.request.method} {answer.request.path_url}: {path}" for path in outside}


def test_nothing_leads_outside_the_path(full_site, world, mailbox):
    faults, files, sockets = set(), set(), {}
    for name in (None, world.owner.username, world.admin.username):
        visitor, forms = Visitor(full_site.url), {}
        if name:
            visitor.sign_in(name)
            for code in Ways(Player.objects.get(username=name)).recovery_codes[:1]:
                visitor.post("/accounts/2fa/authenticate/", {"code": code})
        for route in world.routes():
            if route.path.startswith("/admin/") and name == world.owner.username:
                continue
            answer = visitor.get(route.path, allow_redirects=False)
            assert answer.status_code < 500, route.path
            faults |= strays(answer)
            if "html" in answer.headers.get("Content-Type", ""):
                files |= set(re.findall(rf'"{ROOT}(/static/[^"#]+)', answer.text))
                for path in re.findall(rf'data-socket="{ROOT}(/ws/(\w+)/[^"]+)', answer.text):
                    sockets.setdefault(path[1], (visitor, path[0]))
                for form in Page(ROOT + route.path, answer.text).forms:
                    forms[re.sub(r"\d+", "", form.path), *sorted(form.fields)] = form
        for form in forms.values():
            if form.method == "POST" and not LEAVES.search(form.path):
                faults |= strays(visitor.post(form.path.removeprefix(ROOT), form.fields))
        for _, (who, path) in sockets.items():
            who.open(path).close()

    assert not faults, "\n".join(sorted(faults))
    assert set(sockets) == {"rounds", "watch", "competitions"}
    assert len(files) > 80
    assert all(visitor.get(file).ok for file in files)
    assert visitor.post("/accounts/logout/").headers["Location"] == f"{ROOT}/"
    address = new_player().emailaddress_set.create(email="a@example.org", verified=True)
    visitor.post("/accounts/password/reset/", {"email": address.email})
    assert wait_until(lambda: mailbox).link().startswith(f"{full_site.url}/accounts/password/")


def test_the_rest_of_the_host_is_left_alone(full_site):
    host = full_site.url.removesuffix(ROOT)
    outside = Visitor(host)

    assert outside.get("/healthz").ok
    assert outside.get(f"{ROOT}/healthz").ok
    assert outside.get(ROOT, allow_redirects=False).headers["Location"] == f"{full_site.url}/"
    for path in ("/", "/rounds/", f"{ROOT}2/"):
        answer = outside.get(path)
        assert (answer.status_code, f"{full_site.url}/." in answer.text) == (404, True)

    # Another Django site on the host has a cookie of the same name.
    visitor = Visitor(full_site.url)
    visitor.get("/")
    ours = visitor.http.cookies["csrftoken"]
    form = {"game": "marbles", "csrfmiddlewaretoken": ours}
    cookies = {"Cookie": f"csrftoken={ours}; csrftoken={'x' * 32}"}
    with requests.Session() as http:
        http.trust_env = False
        answer = http.post(f"{full_site.url}/rounds/", form, headers=cookies, allow_redirects=False)
    assert answer.headers["Location"].startswith(f"{ROOT}/rounds/")
