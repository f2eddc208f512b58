"""The compose file, read by docker-compose and then rehearsed without containers."""

import re
import ssl
from functools import partial

import pytest

from config.environment import COMPOSE_VARIABLES, VARIABLES
from config.operations import dotenv
from tests.config.operations.support import FIRST_RELEASE
from tests.deployment.image import instructions, run
from tests.deployment.installed import fetch_with_assets
from tests.deployment.manual import MANUAL, scripts
from tests.deployment.stack import Stack, check_out_as_on_windows, compose_services
from tests.support.clients import PASSWORD, Visitor
from tests.support.services import free_port
from tests.support.sites import ROOT

pytestmark = pytest.mark.once

TOKEN = "only-for-this-rehearsal"
SET_BY_THE_STACK = (
    "DATABASE_URL",
    "REDIS_URL",
    "THREEFALL_DATA_DIR",
    "THREEFALL_DATABASE_PASSWORD_FILE",
)


@pytest.fixture(scope="module")
def checkout(program, tmp_path_factory):
    program("docker-compose"), program("git")
    return check_out_as_on_windows(tmp_path_factory.mktemp("compose"))


@pytest.fixture(scope="module")
def services(checkout):
    return compose_services(checkout)


@pytest.fixture
def new_stack(image, tmp_path, program):
    for name in ("docker-compose", "git", "caddy", "initdb", "redis-server", "wget"):
        program(name)
    return partial(Stack, image, tmp_path)


def test_only_the_proxy_publishes_ports(services):
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]


@pytest.mark.parametrize("value", ["on", "true"])
def test_behind_a_proxy_one_port_is_published_and_on_loopback(checkout, value):
    behind = compose_services(checkout, THREEFALL_BEHIND_PROXY=value)
    assert behind["proxy"]["ports"] == ["127.0.0.1:8000:80/tcp"]


def test_a_bad_value_for_being_behind_a_proxy_is_refused_by_name(checkout):
    with pytest.raises(AssertionError, match="THREEFALL_BEHIND_PROXY_is_maybe"):
        compose_services(checkout, THREEFALL_BEHIND_PROXY="maybe")


def test_caddy_reaches_the_web_services_past_any_http_proxy(services):
    upstreams = re.findall(r"(\w+):8000", (ROOT / "deploy" / "Caddyfile").read_text())
    for name in ("NO_PROXY", "no_proxy"):
        assert set(services["proxy"]["environment"][name].split(",")) > set(upstreams) > set()


@pytest.mark.parametrize("name", [*VARIABLES, *COMPOSE_VARIABLES])
def test_a_variable_in_the_env_file_is_passed_on_or_refused_by_name(checkout, name):
    (file := checkout / ".env").write_text(f"{name}=on\n")
    if name in SET_BY_THE_STACK:
        with pytest.raises(SystemExit, match=f"{name} would be ignored"):
            dotenv.main(file)
    else:
        dotenv.main(file)
        assert f"${{{name}:-" in "".join(file.read_text() for file in checkout.glob("**/*.yml"))


def test_the_manuals_override_for_ipv6_is_valid(checkout, tmp_path):
    (checkout / ".env").write_text("")
    (override := tmp_path / "override.yml").write_text(re.search("```yaml\n([^`]*)", MANUAL)[1])
    command = ["docker-compose", "-f", "docker-compose.yml", "-f", override, "config"]
    assert "enable_ipv6: true" in run(command, cwd=checkout)


def test_the_volumes_are_where_the_first_release_left_its_data(services):
    assert services["postgres"]["image"].startswith("postgres:17")
    assert services["postgres"]["environment"]["PGDATA"] == "/var/lib/postgresql/data"
    assert "database:/var/lib/postgresql/data:rw" in services["postgres"]["volumes"]
    assert services["web1"]["volumes"] == ["data:/data:rw", "secrets:/secrets:ro"]
    assert "certificates:/data:rw" in services["proxy"]["volumes"]
    assert any("--uid 10001 " in rest for _, rest in instructions())


def test_a_misspelt_variable_in_the_env_file_stops_start_up(new_stack):
    with new_stack(THREEFALL_HTTP_PORT=8080, THREEFALL_SIGNUP="off") as stack:
        with pytest.raises(AssertionError, match=r"SIGNUP is not a .* mean THREEFALL_SIGN_UP\?"):
            stack.up()
        assert "web1" not in stack.processes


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


def trusting(root):
    """websockets reads and writes on two threads, which TLS 1.3's late tickets can deadlock."""
    context = ssl.create_default_context(cafile=root)
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    return context


def open_sockets(stack, name):
    """A process's own count. The proxy does not pass /metrics on."""
    address = f"http://127.0.0.1:{stack.ports[name]}"
    figures = Visitor(address).get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"})
    return float(re.search(r"^threefall_sockets (.*)", figures.text, re.MULTILINE)[1])


def test_the_stack_plays_on_two_processes_restores_a_backup_and_turns_to_https(new_stack, tmp_path):
    with new_stack(THREEFALL_METRICS_TOKEN=TOKEN, THREEFALL_ACCESS_LOG="on") as stack:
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

        forged = {"X-Forwarded-For": "203.0.113.7"}
        phone.get("/history/", headers=forged)
        assert "127.0.0.1 GET /history/" in stack.log("web1") + stack.log("web2")

        with phone.connect(round_id) as one, laptop.connect(round_id) as other:
            assert [open_sockets(stack, name) for name in ("web1", "web2")] == [1, 1]
            for mover, follower in ((one, other), (other, one)):
                turn = mover.play(mover.state["legal"][0])
                assert follower.receive()["state"]["board"] == turn["state"]["board"]

        [backup] = scripts("Backing up", compose=True)
        restore = scripts("Restoring", compose=True)[0]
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
        trust = trusting(root)
        with phone.connect(round_id, url, ssl=trust, origin=url) as socket:
            assert socket.play("undo")["version"] == 3
        assert "Traceback" not in stack.log("web1") + stack.log("web2")


def test_the_first_releases_site_is_upgraded_behind_a_proxy_and_moved_to_a_new_database(
    new_stack, proxy, tmp_path
):
    url = f"https://localhost:{free_port()}"
    variables = {"THREEFALL_URL": url, "THREEFALL_ACCESS_LOG": "on"}
    with new_stack(THREEFALL_BEHIND_PROXY="true", **variables) as stack:
        as_released = (
            "from config.operations.backups import archive; "
            f"archive.read(open('{FIRST_RELEASE}/site.backup', 'rb'))"
        )
        stack.follow(f'docker compose run --rm migrate threefall shell -c "{as_released}"')
        stack.up()
        [before] = (tmp_path / "data/backups").glob("*-before-migration-*.backup")

        # Like nginx when it is not told, this proxy does not name the scheme.
        rules = "header_up X-Forwarded-For 203.0.113.7\nheader_up -X-Forwarded-Proto"
        root = proxy(url, stack.ports["proxy"], rules)
        keeper = Visitor(url)
        keeper.http.verify, keeper.http.headers["Origin"] = root, url
        round_id = keeper.sign_in("keeper").start()
        assert "203.0.113.7 POST /rounds/" in stack.log("web1") + stack.log("web2")
        assert not list(tmp_path.glob("certificates/**/localhost.crt"))

        [move] = scripts("A new major version of PostgreSQL", compose=True)
        stack.follow(move)
        trust = trusting(root)
        with keeper.connect(round_id, ssl=trust, origin=url) as socket:
            socket.play(socket.state["legal"][0])

        go_back = scripts("Restoring", compose=True)[1]
        stack.follow(re.sub(r"[\w-]+\.backup", before.name, go_back))
        assert keeper.sign_in("keeper").get(f"/rounds/{round_id}/").status_code == 404
