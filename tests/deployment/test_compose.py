"""The compose file, read by docker-compose and then rehearsed without containers."""

import re
import ssl

import pytest

from config.environment import VARIABLES
from tests.deployment.image import instructions, run
from tests.deployment.installed import fetch_with_assets
from tests.deployment.manual import scripts
from tests.deployment.stack import Stack, compose_services
from tests.support.clients import PASSWORD, Visitor

pytestmark = pytest.mark.once

TOKEN = "only-for-this-rehearsal"


@pytest.fixture(scope="module")
def services(program):
    program("docker-compose")
    return compose_services()


def test_only_the_proxy_publishes_ports(services):
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]


def test_every_lasting_service_restarts_has_a_health_check_and_a_pinned_image(services):
    lasting = {name for name, service in services.items() if service["restart"] != "no"}
    assert lasting == {"postgres", "redis", "web1", "web2", "proxy"}
    for service in (services[name] for name in lasting):
        assert service["healthcheck"]["test"]
        assert "build" in service or re.search(r":\d+", service["image"])


def test_every_variable_reaches_the_processes_and_no_secret_is_shipped(services):
    variables = services["web1"]["environment"]
    assert set(VARIABLES) - set(variables) == {"THREEFALL_DATA_DIR"}
    assert variables["DATABASE_URL"].startswith("postgres://threefall@")
    assert not variables["THREEFALL_METRICS_TOKEN"]
    assert "POSTGRES_PASSWORD" not in services["postgres"]["environment"]


def test_the_image_has_its_own_user_who_owns_the_volumes(services):
    [user] = [rest for word, rest in instructions() if word == "USER"]
    [made] = [rest.split() for _, rest in instructions() if rest.startswith("install -d")]
    mounted = {volume.split(":")[1] for volume in services["web1"]["volumes"]}
    assert user not in ("root", "0")
    assert made[made.index("-o") + 1] == user
    assert mounted <= set(made)


def test_the_lock_file_has_all_that_the_package_needs(image):
    assert "No broken requirements" in run([image.venv / "bin/pip", "check"])


def open_sockets(stack, name):
    """A process's own count. The proxy does not pass /metrics on."""
    address = f"http://127.0.0.1:{stack.ports[name]}"
    figures = Visitor(address).get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    return float(re.search(r"^threefall_sockets (.*)", figures.text, re.MULTILINE)[1])


def test_the_stack_plays_on_two_processes_restores_a_backup_and_turns_to_https(
    image, tmp_path, program
):
    for name in ("docker-compose", "caddy", "initdb", "redis-server", "wget"):
        program(name)
    with Stack(image, tmp_path, THREEFALL_METRICS_TOKEN=TOKEN) as stack:
        [first_start] = scripts("With docker compose", compose=True)
        unattended = first_start.replace(
            "superuser", "superuser --noinput --username boss --email ''"
        )
        stack.follow(unattended, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
        phone = Visitor(stack.url).sign_in("boss")
        laptop = Visitor(stack.url).sign_in("boss")
        round_id = phone.start()
        fetch_with_assets(laptop, f"/rounds/{round_id}/")
        assert phone.get("/admin/").url.endswith("/admin/")
        assert (
            phone.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 404
        )
        assert phone.get("/healthz").json() == {"status": "ok", "database": "ok", "redis": "ok"}

        with phone.connect(round_id) as one, laptop.connect(round_id) as other:
            assert [open_sockets(stack, name) for name in ("web1", "web2")] == [1, 1]
            for mover, follower in ((one, other), (other, one)):
                turn = mover.play(mover.state["legal"][0])
                assert follower.receive()["state"]["board"] == turn["state"]["board"]

        backup, restore = scripts("Backup and restore", compose=True)
        stack.follow(backup)
        assert (tmp_path / "threefall.backup").stat().st_mode & 0o077 == 0
        later_round = phone.start()
        stack.follow(restore)
        assert phone.get(f"/rounds/{later_round}/").status_code == 404

        [upgrade] = scripts("Upgrading", compose=True)
        stack.configure(THREEFALL_URL=f"https://LocalHost:{stack.ports['https']}/")
        stack.follow(upgrade)
        url, root = f"https://localhost:{stack.ports['https']}", stack.root_certificate()
        plain = phone.get("/rounds/1/", allow_redirects=False)
        assert plain.headers["Location"] == f"{url}/rounds/1/"

        tablet = Visitor(url)
        tablet.http.verify, tablet.http.headers["Origin"] = root, url
        tablet.sign_in("boss")
        assert all(cookie.secure for cookie in tablet.http.cookies)
        stack.stop("web1")
        trust = ssl.create_default_context(cafile=root)
        with phone.connect(round_id, url, ssl=trust, origin=url) as socket:
            assert socket.play("undo")["version"] == 3
        assert "Traceback" not in stack.log("web1") + stack.log("web2")
