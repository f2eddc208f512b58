"""Telling a monitor of each good backup."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from config.environment import BadSetting, Environment
from config.models import Chore
from tests.config.operations.test_chores import make_due
from tests.support.services import wait_until

pytestmark = pytest.mark.once


@pytest.fixture
def monitor():
    """It answers with its `status`, once `may_answer` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.heard.append(self.path)
            server.may_answer.wait(60)
            self.send_error(server.status)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.status, server.may_answer = [], 503, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/ping/secret-key?x=1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.may_answer.set()
        server.shutdown()


def test_a_good_backup_is_told_and_neither_silence_nor_failure_harms_it(new_site, monitor):
    server = new_site(THREEFALL_BACKUP_PING_URL=monitor.url).serve()

    make_due("housekeeping", "backup")
    wait_until(lambda: Chore.objects.filter(done_at__isnull=False).count() == 2, 120)

    assert wait_until(lambda: monitor.heard) == ["/ping/secret-key?x=1"]
    monitor.may_answer.set()
    wait_until(lambda: "THREEFALL_BACKUP_PING_URL failed: status 503" in server.log)
    assert (Chore.objects.get(name="backup").failure, "secret-key" in server.log) == ("", False)


def test_a_failed_backup_is_not_told(new_site, monitor):
    site = new_site(THREEFALL_BACKUP_PING_URL=monitor.url)
    (site.folder / "backups").write_text("In the folder's way.")
    site.serve()

    make_due("backup")
    wait_until(lambda: Chore.objects.get(name="backup").failure, 120)

    assert not monitor.heard


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"THREEFALL_BACKUP_PING_URL": "monitor.example.org/secret"}, "must look like"),
        ({"THREEFALL_BACKUP_PING_URL": "https:///secret"}, "needs a host"),
        (
            {"THREEFALL_BACKUP_PING_URL": "https://a.example/secret", "THREEFALL_BACKUPS": "0"},
            "is 0",
        ),
    ],
)
def test_a_useless_url_stops_start_up(variables, cause):
    with pytest.raises(BadSetting, match=cause) as refusal:
        Environment(variables).backup_ping_url()

    assert "secret" not in str(refusal.value)
