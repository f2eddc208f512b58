import json
import re
import subprocess
import sys
from urllib.parse import quote, unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from config.environment import COMPOSE_VARIABLES, VARIABLES, BadSetting, Environment
from tests.deployment.image import outside_variables
from tests.support.services import free_port
from tests.support.sites import ROOT, THREEFALL

pytestmark = pytest.mark.once


def read_all(**variables):
    env = Environment(variables)
    env.switch("THREEFALL_RANKINGS", False)
    env.count("THREEFALL_BACKUPS", 7)
    readers = "origin trusted_proxies metrics_token database redis_url mail mail_from data_dir oidc"
    env.time_zone()
    env.sub_path()
    return {reader: getattr(env, reader)() for reader in [*readers.split(), "oidc_allow"]}


@pytest.fixture
def threefall(tmp_path):
    def run(*arguments, input=None, command=THREEFALL, **variables):
        env = outside_variables() | {"THREEFALL_DATA_DIR": str(tmp_path / "data")} | variables
        options = {"capture_output": True, "text": True, "cwd": ROOT, "timeout": 120}
        return subprocess.run([*command, *arguments], env=env, input=input, **options)

    return run


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("HTTPS://Play.Example.ORG:443/", "https://play.example.org"),
        (" http://example.org:80 ", "http://example.org"),
        ("https://example.org.:8443", "https://example.org:8443"),
        ("http://example.org:443", "http://example.org:443"),
        ("http://[0:0::1]:8000/", "http://[::1]:8000"),
        ("https://würfel.example", "https://xn--wrfel-kva.example"),
    ],
)
def test_the_public_address_becomes_the_origin_that_browsers_send(typed, origin):
    assert read_all(THREEFALL_URL=typed)["origin"] == origin


@pytest.mark.parametrize(
    "setting",
    [
        "THREEFALL_URL=play.example.org",
        "THREEFALL_URL=example.org:8000",
        "THREEFALL_URL=ftp://example.org",
        "THREEFALL_URL=https://",
        "THREEFALL_URL=https://example.org/games?page=1",
        "THREEFALL_URL=https://example.org/my%20games/",
        "THREEFALL_URL=https://example.org/a/../b",
        "THREEFALL_URL=https://example.org:99999",
        "THREEFALL_URL=https://me:hunter2@example.org",
        "THREEFALL_URL=https://*.example.org",
        "THREEFALL_URL=https://a.example,https://b.example",
        "THREEFALL_URL=http://0.0.0.0:8000",
        "THREEFALL_URL=http://[::1",
        "THREEFALL_RANKINGS=maybe",
        "THREEFALL_RANKING=on",
        "THREEFALL_DATABASE_URL=postgres://me:hunter2@host/name",
        "THREEFALL_TRUSTED_PROXIES=proxy",
        "THREEFALL_TRUSTED_PROXIES=10.0.0.0/33",
        "THREEFALL_METRICS_TOKEN=hunter2",
        "DATABASE_URL=mysql://me:hunter2@host/name",
        "DATABASE_URL=postgres://me:hunter2@host",
        "DATABASE_URL=postgres://me:hunter2#@host/name",
        "DATABASE_URL=sqlite://",
        "DATABASE_URL=sqlite://data/site.db",
        "REDIS_URL=redis://host?socket_timeout=soon",
        "EMAIL_URL=smtp+tls://me:hunter2ü@host",
        "EMAIL_URL=smtp+tls://me:hunter2%C3%BC@host",
        "EMAIL_URL=smtp+ssl://host?email_use_tls=1",
        "EMAIL_URL=smtp://a..example",
        "THREEFALL_BACKUPS=-1",
        "THREEFALL_TIME_ZONE=Europe/Atlantis",
        "THREEFALL_Sign_Up=off",
        "REDIS_URL=localhost:6379",
        "REDIS_URL=redis://:hunter2@",
        "EMAIL_URL=mail.example.org",
        "EMAIL_URL=smtp://",
        "EMAIL_URL=smtp://me:hunter2@host THREEFALL_TRUSTED_PROXIES=10.0.0.2",
        "THREEFALL_OIDC_URL=https://id.example.org",
        "THREEFALL_OIDC_SECRET=hunter2",
        *(
            f"THREEFALL_OIDC_URL={url} THREEFALL_OIDC_CLIENT_ID=a THREEFALL_OIDC_SECRET=hunter2"
            for url in ("id.example.org", "http://id.example.org", "https://me:hunter2@host")
        ),
        "THREEFALL_MAIL_FROM=me@example.org",
        "THREEFALL_MAIL_FROM=me EMAIL_URL=smtp://host",
        "THREEFALL_DATABASE_PASSWORD_FILE=/dev/null",
        "THREEFALL_DATABASE_PASSWORD_FILE=/dev/null DATABASE_URL=postgres://me:hunter2@host/name",
        "THREEFALL_DATABASE_PASSWORD_FILE=/no/such/file DATABASE_URL=postgres://me@host/name",
    ],
)
def test_a_bad_setting_is_named_without_its_password(setting):
    with pytest.raises(BadSetting, match="^" + setting.partition("=")[0]) as refusal:
        read_all(**dict(pair.split("=", 1) for pair in setting.split()))
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("password", ["12/ab", "/ab", "12?ab", "12#ab", "a@b/c", "1/a?b=c", "5%ab"])
@pytest.mark.parametrize("setting", ["DATABASE_URL=postgres", "REDIS_URL=redis", "EMAIL_URL=smtp"])
def test_a_password_that_would_be_misread_gets_the_advice_to_escape_it(setting, password):
    name, scheme = setting.split("=")
    with pytest.raises(BadSetting, match=f"^{name}.*%2F"):
        read_all(**{name: f"{scheme}://me:{password}@host/0"})


@pytest.mark.parametrize(
    ("url", "meant"),
    [
        ("sqlite:////srv/me@work/site.db", {"NAME": "/srv/me@work/site.db"}),
        ("postgres:///name", {"NAME": "name", "HOST": ""}),
        ("postgres://%2FRun%2Fpg/name", {"NAME": "name", "HOST": "/Run/pg"}),
        ("postgres://host:5432/name?user=me@work", {"OPTIONS": {"user": "me@work"}}),
    ],
)
def test_unusual_databases_are_found(url, meant):
    assert read_all(DATABASE_URL=url)["database"].items() >= meant.items()


def test_an_old_name_of_a_zone_works_where_the_system_has_no_file_for_it(tmp_path, monkeypatch):
    monkeypatch.setattr("config.environment.SYSTEM_ZONES", tmp_path)
    for zone in ("America/New_York", "Europe/Kyiv"):
        (tmp_path / zone).mkdir(parents=True)

    def read(name):
        return Environment({"THREEFALL_TIME_ZONE": name}).time_zone()

    assert [read("US/Eastern"), read("Europe/Kiev")] == ["America/New_York", "Europe/Kyiv"]
    with pytest.raises(BadSetting, match=r"^THREEFALL_TIME_ZONE is Asia/Tokyo, which .* lacks"):
        read("Asia/Tokyo")


PROVIDER = {
    "THREEFALL_OIDC_URL": "https://id.example.org",
    "THREEFALL_OIDC_CLIENT_ID": "a",
    "THREEFALL_OIDC_SECRET": "b",
}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(
            ("THREEFALL_OIDC_ALLOW", value)
            for value in ("", ",", "example.org", "*@a.org", "@a.org @b.org", "anyone,@a.org")
        ),
        ("REQUESTS_CA_BUNDLE", "/no/such/file"),
    ],
)
def test_a_closed_site_with_a_provider_refuses_what_would_be_unclear(name, value):
    closed = PROVIDER | {"THREEFALL_SIGN_UP": "off", "THREEFALL_OIDC_ALLOW": "anyone"}
    with pytest.raises(BadSetting, match=f"^{name}"):
        read_all(**closed | {name: value})


def test_the_list_of_those_whom_the_provider_may_bring_is_read_as_people_type_it():
    typed = "@example.org, ada@example.com ,group:Year 7,"
    rules = read_all(**PROVIDER, THREEFALL_OIDC_ALLOW=typed)["oidc_allow"]
    assert rules == ["@example.org", "ada@example.com", "group:Year 7"]
    assert read_all(**PROVIDER)["oidc_allow"] == ["anyone"]


PIECES = [*"/?#@:[]%&=+ \t\\,.12aZü\udcff", "%2F", "%00", "%ff", "//", "::1", "host", "5432"]
awkward = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@given(password=awkward, escaped=st.booleans())
@settings(max_examples=300)
def test_any_password_is_read_rightly_or_refused(password, escaped):
    typed = quote(password, safe="", errors="replace") if escaped else password
    try:
        database = read_all(DATABASE_URL=f"postgres://me:{typed}@db:6543/name")["database"]
    except BadSetting:
        assert not escaped
    else:
        meant = {"USER": "me", "PASSWORD": unquote(typed), "HOST": "db", "PORT": 6543}
        assert database.items() >= (meant | {"NAME": "name"}).items()


@given(
    setting=st.sampled_from(
        [
            *("THREEFALL_URL=https://", "THREEFALL_TRUSTED_PROXIES=", "THREEFALL_DATA_DIR=~"),
            *("DATABASE_URL=postgres://", "DATABASE_URL=sqlite:///", "DATABASE_URL="),
            *("REDIS_URL=redis://", "REDIS_URL=unix://", "EMAIL_URL=smtps://"),
        ]
    ),
    rest=awkward,
)
@settings(max_examples=1000)
def test_any_url_is_read_or_refused_in_one_line_that_names_it(setting, rest):
    name, start = setting.split("=")
    try:
        read_all(**{name: start + rest})
    except BadSetting as error:
        assert re.fullmatch(f"{name} .*", str(error))  # noqa: PT017


@pytest.mark.parametrize("end", ["", "/", "/.well-known/openid-configuration"])
def test_a_provider_has_one_address_however_it_is_written(end):
    client = {"THREEFALL_OIDC_CLIENT_ID": "a", "THREEFALL_OIDC_SECRET": "b"}
    oidc = read_all(THREEFALL_OIDC_URL=f"https://ID.example.org/School{end}", **client)["oidc"]
    assert oidc["url"] == "https://id.example.org/School"


def test_an_empty_variable_means_its_default():
    assert read_all(**dict.fromkeys(VARIABLES, "")) == read_all()


def test_the_variables_of_other_tools_are_left_alone():
    others = ("THREEFALL_PORT", "THREEFALL_SERVICE_HOST", "THREEFALL_HTTPS_PORT")
    assert read_all(**dict.fromkeys(others, "1")) == read_all()


@pytest.mark.parametrize(
    ("url", "port", "security"),
    [
        ("smtp://host", 25, []),
        ("smtp+tls://host", 587, ["EMAIL_USE_TLS"]),
        ("smtp+ssl://host", 465, ["EMAIL_USE_SSL"]),
        ("smtps://host", 465, ["EMAIL_USE_SSL"]),
        ("smtps://host:587", 587, ["EMAIL_USE_TLS"]),
    ],
)
def test_mail_has_the_port_and_the_kind_of_tls_of_its_scheme(url, port, security):
    mail = read_all(EMAIL_URL=url)["mail"]
    assert (mail["EMAIL_PORT"], [key for key in mail if "_USE_" in key]) == (port, security)


def test_the_manual_has_every_variable():
    table = (ROOT / "docs" / "variables.md").read_text()
    rows = "".join(row.split("|")[1] for row in table.splitlines() if row.startswith("|"))
    assert set(re.findall(r"`(\w+)`", rows)) == {*VARIABLES, *COMPOSE_VARIABLES}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("THREEFALL_GUESTS", "sometimes"),
        ("THREEFALL_DATA_DIR", "/dev/null/data"),
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:{port}/name"),
    ],
)
def test_start_up_stops_with_one_line(threefall, name, value):
    done = threefall("serve", "--port", "0", **{name: value.format(port=free_port())})
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert name in line
    assert "hunter2" not in line


@pytest.mark.parametrize("url", ["https://play.example.org", "https://example.org:8443"])
def test_the_deployment_check_is_clean_for_an_https_address(threefall, url):
    done = threefall("check", "--deploy", "--fail-level", "DEBUG", THREEFALL_URL=url)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("url", "secure", "hsts"),
    [
        ("", False, False),
        ("https://a.example", True, True),
        ("https://a.example:8443", True, False),
    ],
)
def test_cookies_and_hsts_follow_the_address(threefall, url, secure, hsts):
    show = "from config.settings import *; print(SESSION_COOKIE_SECURE, SECURE_HSTS_SECONDS > 0)"
    done = threefall("-c", show, command=[sys.executable], THREEFALL_URL=url)
    assert done.stdout == f"{secure} {hsts}\n"


def test_commands_that_need_no_site_touch_no_data_folder(threefall, tmp_path):
    case = (ROOT / "tests/cases/marbles.jsonl").read_text().splitlines()[0]
    broken = {"DATABASE_URL": "nonsense", "DJANGO_SETTINGS_MODULE": "another.project"}
    assert json.loads(threefall("step", input=case, **broken).stdout)["legal"]
    assert "FILE" in threefall("help", "solve", **broken).stdout
    assert "No such file" in threefall("solve", "absent.txt", **broken).stderr
    assert re.fullmatch(r"Threefall \d+\.\d+\.\d+\n", threefall("--version", **broken).stdout)
    assert not any(tmp_path.iterdir())


def test_the_help_lists_each_of_our_commands(threefall):
    listed = set(re.findall(r"^  (\w+)", threefall("--help").stdout, re.MULTILINE))
    ours = {path.stem for path in ROOT.glob("[a-z]*/**/management/commands/[a-z]*.py")}
    assert listed == ours | {"createsuperuser"}


def test_a_command_on_a_new_site_says_what_to_run_first(threefall):
    done = threefall("housekeeping")
    assert done.stderr == "The database is not ready. Run `threefall prepare` first.\n"
