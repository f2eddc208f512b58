"""PgBouncer in transaction mode, with no setting but DATABASE_URL."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.clients import Visitor
from tests.support.services import PgBouncer

pytestmark = pytest.mark.once


def test_play_downloads_backups_and_restarts_work(cluster, postgres_site, program, tmp_path):
    program("pgbouncer")
    site = postgres_site
    with PgBouncer(cluster) as bouncer, ThreadPoolExecutor(6) as threads:
        site.environment["DATABASE_URL"] = bouncer.url.removesuffix("postgres") + site.database
        list(threads.map(site.run, ["prepare"] * 2))
        server = site.serve()
        visitor = Visitor(server.url)
        round_id = visitor.start()
        with visitor.connect(round_id) as socket:
            socket.play(*["d3-down", "undo"] * 10, "end")

        def download(_):
            data = visitor.post("/accounts/download/").json()
            return len(data["moves"]), visitor.get(f"/rounds/{round_id}/download/").status_code

        assert set(threads.map(download, range(12))) == {(22, 200)}

        site.run("backup", tmp_path / "backup.gz")
        assert server.terminate() == 0
        site.run("restore", "--replace", tmp_path / "backup.gz")
        server.start()
        with visitor.connect(round_id) as socket:
            assert (socket.version, socket.state["over"]) == (21, True)
        assert visitor.get("/healthz").json()["status"] == "ok"
    assert "ERROR" not in server.log
