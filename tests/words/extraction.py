"""Extracts the catalogue's templates: `python -m tests.words.extraction FOLDER`."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("accounts", "config", "frontend", "games", "identity", "leaderboards")
DOMAINS = ("django", "djangojs")
MAKEMESSAGES = """
import sys
from django.conf import settings
from django.core.management import call_command
from django.core.management.commands.makemessages import Command

settings.configure(LOCALE_PATHS=[sys.argv[1]])
for domain in sys.argv[2:]:
    call_command(Command(), domain=domain, all=True, keep_pot=True, add_location="file")
"""


def sources(*patterns):
    for package in PACKAGES:
        for pattern in patterns:
            yield from sorted((ROOT / package).rglob(pattern))


def extract(folder):
    """Writes django.pot and djangojs.pot, and returns xgettext's warnings."""
    folder.mkdir(parents=True, exist_ok=True)
    # makemessages writes a Python file beside each template, which other tests would come upon.
    with tempfile.TemporaryDirectory() as copy:
        for package in PACKAGES:
            unwanted = shutil.ignore_patterns("__pycache__", "locale")
            shutil.copytree(ROOT / package, Path(copy, package), ignore=unwanted)
        command = [sys.executable, "-c", MAKEMESSAGES, folder.resolve(), *DOMAINS]
        return subprocess.check_output(command, cwd=copy, text=True)


if __name__ == "__main__":
    print(extract(Path(sys.argv[1])), end="")
