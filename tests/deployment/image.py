"""deploy/Dockerfile, followed in a folder instead of a container."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.sites import ROOT

# These two would change the machine. test_compose.py reads them instead.
FOR_ROOT = ("useradd ", "install -d ")


def instructions():
    lines = (ROOT / "deploy" / "Dockerfile").read_text().splitlines()
    return [line.split(" ", 1) for line in lines if line and not line.startswith("#")]


def outside_variables():
    """This process's, without anything that would lead to the suite's site or to the checkout."""
    ours = re.compile("THREEFALL_|DJANGO_|DATABASE_URL|REDIS_URL|PYTHON|VIRTUAL_ENV")
    return {name: value for name, value in os.environ.items() if not ours.match(name)}


def run(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_context(target):
    """What .dockerignore lets through: it shuts out everything, then names what is wanted."""
    patterns = (ROOT / ".dockerignore").read_text().splitlines()
    assert "*" in patterns
    for path in (path for line in patterns if line[:1] == "!" for path in ROOT.glob(line[1:])):
        if path.is_dir():
            shutil.copytree(path, target / path.name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(path, target)


class Image:
    def __init__(self, folder):
        self.folder, self.variables = folder, {}
        self.venv, self.source = folder / "opt/threefall", folder / "src"
        for word, rest in instructions():
            if word == "FROM":
                self.variables = {}
            elif word == "ENV":
                self.variables |= self._assignments(rest)
            elif word == "CMD":
                self.command = json.loads(rest)

    def _local(self, text):
        return re.sub(r"/opt/threefall|/src\b", lambda path: f"{self.folder}{path[0]}", text)

    def _assignments(self, text):
        local = self._local(text).replace("$PATH", os.environ["PATH"])
        return dict(pair.split("=", 1) for pair in shlex.split(local))

    def build(self):
        variables = outside_variables()
        variables["PATH"] = f"{Path(sys.executable).parent}:{variables['PATH']}"
        for word, rest in instructions():
            if word == "WORKDIR":
                workdir = Path(self._local(rest))
                workdir.mkdir(parents=True)
            elif word == "ENV":
                variables |= self._assignments(rest)
            elif word == "COPY" and rest.startswith(". "):
                copy_context(workdir)
            elif word == "COPY" and not rest.startswith("--from"):
                shutil.copy(ROOT / rest.split()[0], workdir)
            elif word == "RUN" and not rest.startswith(FOR_ROOT):
                # Modules are compiled when first imported instead, since most never are.
                quick = variables | {"PIP_COMPILE": "false"}
                run(self._local(rest), shell=True, cwd=workdir, env=quick)

    def new_venv(self, folder):
        """One with nothing of Threefall's own yet, which borrows the image's dependencies."""
        run([sys.executable, "-m", "venv", "--without-pip", folder])
        [own], [borrowed] = (venv.glob("lib/*/site-packages") for venv in (folder, self.venv))
        for package in borrowed.iterdir():
            if not (package.name.startswith("threefall") or (ROOT / package.name).is_dir()):
                (own / package.name).symlink_to(package)
        return folder / "bin"
