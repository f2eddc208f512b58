"""Real Threefall sites: a database, a data folder and any number of Daphne processes."""

import os
import secrets
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from tests.support.services import Service, free_port, is_listening, wait_until

ROOT = Path(__file__).parents[2]
THREEFALL = [sys.executable, str(ROOT / "manage.py")]


class Server(Service):
    """One `threefall serve`. `stop` and `start` keep its address."""

    def __init__(self, site, port=None, **variables):
        self.site, self.variables = site, variables
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_file = site.folder / f"server-{self.port}.log"

    def start(self, wait=True):
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen(
                [
                    *self.site.launcher,
                    *self.site.command,
                    "serve",
                    "--prepared",
                    "--port",
                    str(self.port),
                ],
                env=self.site.environment | self.variables,
                stdout=log,
                stderr=log,
            )
        if wait:
            self.wait()

    def wait(self):
        wait_until(lambda: self.process.poll() is not None or is_listening(self.port), 60)
        assert self.process.poll() is None, self.log

    def stop(self):
        """With SIGKILL, as a crash would."""
        self.process.kill()
        self.process.wait()

    def terminate(self):
        """With SIGTERM, as a service manager would. Returns the exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def restart(self):
        self.stop()
        self.start()

    @property
    def log(self):
        return self.log_file.read_text()


class Site:
    """On PostgreSQL if `variables` or the environment has a DATABASE_URL, in a database of its own.

    Copying a `template`, which is a prepared site, saves migrating and collecting static files.
    """

    command = THREEFALL
    launcher = ()
    """A command to run Threefall under, such as one that takes privileges away."""

    def __init__(self, folder, template=None, **variables):
        self.folder, self.servers = folder, []
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("DJANGO")},
            "THREEFALL_DATA_DIR": str(folder),
            "THREEFALL_RATE_LIMITS": "off",
            **variables,
        }
        self.cluster = self.environment.get("DATABASE_URL", "")
        copies = template and template.cluster == self.cluster
        if self.cluster:
            self.database = f"site_{secrets.token_hex(6)}"
            source = f"TEMPLATE {template.database}" if copies else ""
            self._ask_cluster(f"CREATE DATABASE {self.database} {source}")
            url = urlsplit(self.cluster)._replace(path=f"/{self.database}")
            self.environment["DATABASE_URL"] = url.geturl()
        else:
            self.database = str(folder / "threefall.sqlite3")
            if copies:
                shutil.copy(template.database, self.database)
        if template:
            for shared in ("static", "locale"):
                (folder / shared).symlink_to(template.folder / shared)
        if not copies:
            self.run("prepare", *["--new-site"] * bool(template))  # Its static files show a past.

    def _ask_cluster(self, sql):
        with psycopg.connect(self.cluster, autocommit=True) as connection:
            connection.execute(sql)

    def as_a_template(self):
        """Its database forgets it, so that each copy can belong to a site with another key."""
        forget = "from tests.support import chores; chores.postpone(); chores.forget_the_site()"
        self.run("shell", "-c", forget)
        return self

    def run(self, *arguments, check=True, input=None, **variables):
        """Run a `threefall` command on this site."""
        done = subprocess.run(
            [*self.launcher, *self.command, *map(str, arguments)],
            env=self.environment | variables,
            input=input,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def serve(self, port=None, **variables):
        """Start one more process."""
        self.servers.append(server := Server(self, port, **variables))
        server.start()
        return server

    @property
    def url(self):
        return self.servers[0].url

    def close(self):
        for server in self.servers:
            server.stop()
        if self.cluster and self.cluster == os.environ.get("DATABASE_URL"):
            self._ask_cluster(f"DROP DATABASE {self.database} WITH (FORCE)")
