"""The fixtures of the whole suite.

`db` and the cast (`owner`, `stranger`, `staff`) are for Django's test client. `site` and `new_site`
are real servers, with the ORM pointed at their database. The two kinds do not mix in one test.
"""

import os
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import chain, groupby

import pytest
from django.conf import settings as django_settings
from django.db import connections
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import expect, sync_playwright

from config.operations import catalogues
from games.marbles.levels.shipped import load_missing_levels
from games.starts import dailies
from identity import current
from tests.browser.wire import Wire
from tests.support import fonts
from tests.support.chromium import launch
from tests.support.clients import Visitor
from tests.support.lines import greedy_line
from tests.support.rounds import new_player
from tests.support.services import Missing, Postgres, Redis, find_program
from tests.support.sites import Site

pytest_plugins = ["tests.browser.fixtures", "tests.support.mail", "tests.support.oidc"]
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
expect.set_options(timeout=20_000)
django_settings.DATABASES["default"].get("OPTIONS", {}).pop("pool", None)

SLOWEST = ("sweeps", "faults", "other_browsers", "deployment", "words")
END_TO_END = {"program", "use_site", "template_site", "image"}
"""A test with one of these fixtures starts servers or a browser."""
NO_DATABASE_MATTERS = ("rules", "solver", "other_browsers")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if END_TO_END & set(item.fixturenames) and not item.get_closest_marker("smoke"):
            item.add_marker("slow")
        if "chromium" in item.fixturenames:
            item.add_marker("browser")
        is_in_a_browser = "chromium" in item.fixturenames and not item.get_closest_marker("twice")
        if is_in_a_browser or item.path.parent.name in NO_DATABASE_MATTERS:
            item.add_marker("once")


@pytest.hookimpl(trylast=True, specname="pytest_collection_modifyitems")
def pytest_begin_every_worker_with_slow_tests(items):
    """Each gets an equal run of the list, and takes from the end of another's when it is done.

    A file's tests stay together, since they share a browser or a build.
    """
    workers = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
    slow = [item for folder in SLOWEST for item in items if item.path.parent.name == folder]
    files = [list(tests) for _, tests in groupby(slow, lambda item: item.path)]
    quick = [item for item in items if item.path.parent.name not in SLOWEST]
    dealt = []
    for worker in range(workers):
        dealt += chain(*files[worker::workers])
        room = max(0, len(items) * (worker + 1) // workers - len(dealt))
        dealt, quick = dealt + quick[:room], quick[room:]
    items[:] = dealt + quick


@contextmanager
def _skipped_if_missing():
    """The reason says what to install. CI skips nothing."""
    try:
        yield
    except Missing as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))


@pytest.fixture(scope="session")
def program():
    """Finds a program by its name."""
    return _skipped_if_missing()(find_program)


@pytest.fixture(scope="session")
def font(tmp_path_factory):
    """Gives the environment variables that make a family a browser's system font."""

    @cache
    @_skipped_if_missing()
    def choose(family):
        return fonts.variables(family, tmp_path_factory.mktemp("fonts"))

    return choose


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        load_missing_levels()


@pytest.fixture(scope="session", autouse=True)
def _compiled_catalogues():
    catalogues.compile_all()


@pytest.fixture(autouse=True)
def _quick_pages(request, settings):
    """The test client needs no collected static files, and no slow password hash."""
    settings.STORAGES = {
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
    }
    settings.STATIC_ROOT, settings.SERVESTATIC_USE_STATIC_ROOT = None, False
    if "use_site" not in request.fixturenames:
        settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(autouse=True)
def _no_identity(monkeypatch):
    """A process remembers the last that it read, which would be another test's."""
    monkeypatch.setattr(current, "_last", current.Look())


@pytest.fixture(autouse=True)
def _hasty_coach(request, monkeypatch):
    """In the test's own process, a daily's par is quick to find, unless it asks for `real_par`."""
    if "real_par" not in request.fixturenames:
        monkeypatch.setattr(dailies, "coachs_line", greedy_line)


@pytest.fixture
def real_par():
    """See `_hasty_coach`."""


@pytest.fixture
def owner(db):
    return new_player("owner")


@pytest.fixture
def stranger(db):
    return new_player("stranger")


@pytest.fixture
def staff(db):
    return new_player("staff", is_staff=True, is_superuser=True)


@pytest.fixture
def use_site(django_db_blocker):
    """Points the ORM at a site's database until the end of the test."""
    database = django_settings.DATABASES["default"]
    name = database["NAME"]
    original = connections["default"]

    def use(site):
        if site.cluster == os.environ.get("DATABASE_URL", ""):
            if connections["default"] is not original:
                connections["default"].close()
            database["NAME"] = site.database
            connections["default"] = connections.create_connection("default")
        return site

    with django_db_blocker.unblock():
        yield use
        if connections["default"] is not original:
            connections["default"].close()
    database["NAME"], connections["default"] = name, original


@pytest.fixture(scope="session")
def template_site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("template")).as_a_template()
    yield site
    site.close()


@pytest.fixture(scope="session")
def shared_site(template_site, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"), template_site)
    site.serve()
    yield site
    site.close()


@pytest.fixture
def site(shared_site, use_site):
    """A running site that tests share. Add players and rounds to it, and change nothing else."""
    [server] = shared_site.servers
    before = len(server.log)
    yield use_site(shared_site)
    assert "Traceback" not in server.log[before:], server.log[before:]


@pytest.fixture
def new_site(template_site, tmp_path_factory, use_site):
    """Makes sites of the test's own, with any environment variables. Call `serve()` on one."""
    with ExitStack() as sites:

        def make(**variables):
            site = Site(tmp_path_factory.mktemp("site"), template_site, **variables)
            sites.callback(site.close)
            return use_site(site)

        yield make


@pytest.fixture
def visitor(site):
    return Visitor(site.url)


@pytest.fixture
def wire(site):
    with Wire(site.url) as wire:
        yield wire


@pytest.fixture
def postgres(program):
    """A server of the test's own, to stop and start."""
    program("initdb")
    with Postgres() as server:
        yield server


@pytest.fixture
def redis(program):
    """A server of the test's own, to stop and start."""
    program("redis-server")
    with Redis() as server:
        yield server


@pytest.fixture(scope="module")
def chromium(request, program, font):
    """For one module at a time: Playwright's event loop gets in the way of Django's test client.

    A test may give it a font family as an indirect parameter.
    """
    program("chromium")
    variables = font(getattr(request, "param", fonts.WIDE))
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        browser = launch(playwright, **variables)
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium):
    """Opens pages, each in a browser of its own, with Playwright's context options.

    An uncaught error or a breach of the content security policy on any of them fails the test.
    """
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        contexts.append(context := chromium.new_context(**{"service_workers": "block"} | options))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", note)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
