"""Throwaway PostgreSQL, PgBouncer and Redis servers on loopback.

`python -m tests.support.services COMMAND...` runs a command with DATABASE_URL and REDIS_URL set.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import psycopg

PACKAGES = {"initdb": "postgresql"}
NODE_MODULES = Path(__file__).parents[2] / "node_modules"


class Missing(Exception):
    pass


def find_program(name):
    if name == "oidc-provider":
        if shutil.which("node") and (package := NODE_MODULES / name).exists():
            return str(package)
        raise Missing(f"needs {name}: install Node.js, and run `npm ci`")
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    folders = f"{os.environ.get('PATH', os.defpath)}{os.pathsep}/usr/sbin"
    if path := str(debian[-1]) if debian else shutil.which(name, path=folders):
        return path
    raise Missing(f"needs {name}: install the package {PACKAGES.get(name, name)}")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=30, interval=0.05):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting after {seconds} s"
        time.sleep(interval)
    return value


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Service:
    """Starts on entering a `with` block. `stop` is a crash, and `start` keeps port and data."""

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()


class Postgres(Service):
    def __init__(self):
        self.bin = Path(find_program("initdb")).resolve().parent
        self.port = free_port()
        self.url = f"postgres://threefall@127.0.0.1:{self.port}/postgres"
        self.folder = Path(tempfile.mkdtemp(prefix="threefall-postgres-"))
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-U", "threefall", "-A", "trust", "-E", "UTF8", "--no-sync")

    def _run(self, program, *arguments, check=True):
        command = [self.bin / program, "-D", self.folder, *arguments]
        subprocess.run(command, user=self.user, cwd="/", check=check, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -N 200"
        self._run("pg_ctl", "-o", options, "-l", self.folder / "log", "-w", "start")

    def stop(self):
        if (self.folder / "postmaster.pid").exists():
            self._run("pg_ctl", "-m", "immediate", "-w", "stop", check=False)

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def limit_files(self, size):
        """Until its next start, it can write nothing past so many bytes of any file."""
        master = psutil.Process(int((self.folder / "postmaster.pid").read_text().split()[0]))
        owner = {"user": self.user, "group": master.gids().real}  # Who needs no privilege.
        for process in [master, *master.children()]:  # Any of them may have gone meanwhile.
            command = ["prlimit", f"--pid={process.pid}", f"--fsize={size}"]
            subprocess.run(command, stderr=subprocess.DEVNULL, **owner)

    def backends(self, condition):
        """The processes whose rows of pg_stat_activity meet an SQL condition."""
        with psycopg.connect(self.url) as connection:
            rows = connection.execute(
                f"SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND {condition}"
            )
            return [psutil.Process(pid) for (pid,) in rows]


class PgBouncer(Service):
    """In transaction mode. It hands backends out in turn, so that relying on one shows at once."""

    def __init__(self, postgres):
        self.program, self.user = find_program("pgbouncer"), postgres.user
        self.port = free_port()
        self.url = postgres.url.replace(f":{postgres.port}/", f":{self.port}/")
        self.settings = postgres.folder / f"pgbouncer-{self.port}.ini"
        self.settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=threefall\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\nserver_round_robin = 1\n"
            "server_login_retry = 1\n"
        )
        self.settings.chmod(0o644)

    def start(self):
        command = [self.program, "--quiet", self.settings]
        self.process = subprocess.Popen(command, user=self.user, cwd="/")
        wait_until(lambda: is_listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()


class Redis(Service):
    def __init__(self):
        self.program = find_program("redis-server")
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start(self):
        command = [self.program, "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()


def main():
    try:
        with Redis() as redis, Postgres() as postgres:
            urls = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
            return subprocess.call(sys.argv[1:], env=os.environ | urls)
    except Missing as missing:
        print(f"Skipped on PostgreSQL and Redis, which {missing}")
        return 1 if os.environ.get("CI") else 0


if __name__ == "__main__":
    sys.exit(main())
