import json
import sys

import pytest

from games.marbles.levels.first_steps import STEPS
from games.marbles.levels.shipped import shipped_levels
from tests.deployment.image import run
from tests.deployment.installed import Installation, fetch_with_assets
from tests.deployment.manual import MANUAL, scripts
from tests.support.clients import PASSWORD
from tests.support.sites import ROOT

pytestmark = pytest.mark.once

NEXT_MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("games", "{latest}")]
    operations = [migrations.AddField("round", "note", models.TextField(db_default="new"))]
"""


def assert_whole(installation):
    levels = shipped_levels()
    with installation.serving() as visitor:
        admin = "threefall createsuperuser --noinput --username boss --email ''"
        installation.sh(admin, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
        visitor.sign_in("boss")
        marbles, blocks = visitor.start(level=len(levels)), visitor.start("blocks", colours=5)
        for path in ("/", f"/rounds/{marbles}/", f"/rounds/{blocks}/", "/admin/games/level/add/"):
            fetch_with_assets(visitor, path)
        with visitor.connect(marbles) as socket:
            assert socket.play(*levels[-1]["solution"])["state"]["over"]
        with visitor.connect(blocks) as socket:
            assert (
                socket.hint()["type"] == "hint"
            )  # Search workers start from the installed script.
            socket.play(socket.state["legal"][0])
    exported = json.loads(installation.sh("threefall levels export"))
    shipped = [level["layout"] for level in levels] + [step.layout for step in STEPS]
    assert [level["layout"] for level in exported] == shipped


def test_the_wheel_serves_both_games_and_the_admin(image, tmp_path):
    run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT])
    installation = Installation(image, tmp_path)
    installation.sh("pip install --no-index *.whl")
    assert_whole(installation)


def test_a_git_url_serves_both_games_and_the_admin(image, tmp_path, program):
    program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git clone")
    installation = Installation(image, tmp_path)
    installation.sh(f"pip install 'git+{ROOT.as_uri()}'")
    assert_whole(installation)


def test_an_upgrade_keeps_rounds_and_sign_ins_and_its_backup_stays_good(image, tmp_path):
    installation, checkout = Installation(image, tmp_path), tmp_path / "checkout"
    installation.sh(f"cp -r '{image.source}' checkout")
    run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, checkout])
    installation.sh("pip install --no-index *.whl")
    with installation.serving() as visitor, visitor.connect(round_id := visitor.start()) as socket:
        socket.play(socket.state["legal"][0])

    latest = max(checkout.glob("games/migrations/0*.py")).stem
    (checkout / "games/migrations/9999_next.py").write_text(NEXT_MIGRATION.format(latest=latest))
    (checkout / "frontend/static/next.txt").write_text("new")
    [upgrade] = scripts("Upgrading")
    installation.sh(upgrade, cwd=checkout)

    notes = "select note from games_round"
    ask = f"import sqlite3; print(*sqlite3.connect('data/threefall.sqlite3').execute('{notes}'))"
    with installation.serving(), visitor.connect(round_id) as resumed:
        assert (resumed.version, resumed.state["board"]) == (1, socket.state["board"])
        assert visitor.get("/static/next.txt").text == "new"
        assert installation.sh(f'python -c "{ask}"') == "('new',)\n"

    [data] = tmp_path.glob("data/backups/*-before-migration-*.backup")
    installation.sh(f"threefall restore --replace {data}")
    assert installation.sh(f'python -c "{ask}"') == "('new',)\n"

    old = image.venv / "bin/threefall"
    assert "newer Threefall" in installation.sh(f"! '{old}' prepare 2>&1")
    assert "Restored" in installation.sh(f"'{old}' restore --replace {data}")
    manifest = json.loads((tmp_path / "data/static/staticfiles.json").read_text())
    assert "next.txt" not in manifest["paths"]


def test_the_manual_says_what_going_back_to_the_first_release_costs_guests():
    assert "those who are guests lose their rounds" in " ".join(MANUAL.split())
