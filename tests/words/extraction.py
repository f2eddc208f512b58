"""Extracts every sentence. `python -m tests.words.extraction [CODE]` brings the catalogues up to
date with them, and starts one for that language."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("accounts", "config", "frontend", "games", "identity", "leaderboards", "plumbing")
CATALOGUES = ROOT / "frontend" / "locale"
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


def update(templates, new_language=None):
    for domain in DOMAINS:
        template = templates / f"{domain}.pot"
        if new_language:
            (folder := CATALOGUES / new_language / "LC_MESSAGES").mkdir(parents=True, exist_ok=True)
            start = ["msginit", "--no-translator", "-l", f"{new_language}.UTF-8", "-i", template]
            subprocess.run([*start, "-o", folder / f"{domain}.po"], check=True)
        for path in CATALOGUES.glob(f"*/LC_MESSAGES/{domain}.po"):
            merged = subprocess.check_output(["msgmerge", "-q", "--previous", path, template])
            merged = re.sub(rb'"(POT-Creation-Date|Report-Msgid-Bugs-To):.*\n', b"", merged)
            tidy = ["msgattrib", "--no-obsolete", "--width=100", "-o", path]
            subprocess.run(tidy, input=merged, check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(extract(Path(scratch)), end="")
        update(Path(scratch), *sys.argv[1:])
