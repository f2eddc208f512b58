"""docker-compose.yml, run as local processes on loopback.

Volumes become folders, and each service's name and port a free port. Everything else is read from
the real files, as docker-compose itself resolves them.
"""

import os
import re
import shlex
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import yaml

from tests.deployment.image import outside_variables, run
from tests.support.services import Postgres, free_port, is_listening, wait_until
from tests.support.sites import ROOT

PORTS = {"postgres": 5432, "redis": 6379, "web1": 8000, "web2": 8000, "proxy": 80}
PROXIED = dict.fromkeys(["HTTP_PROXY", "http_proxy"], "http://127.0.0.1:1")
"""As Docker may be set up to give every container. Nothing listens there."""


def check_out_as_on_windows(folder):
    """The files that compose and its containers read, cloned with Git for Windows' defaults."""
    origin, checkout = folder / "origin", folder / "checkout"
    shutil.copytree(ROOT / "deploy", origin / "deploy")
    for name in (".gitattributes", "docker-compose.yml"):
        shutil.copy(ROOT / name, origin)
    anyone = "-c user.name=test -c user.email=test@example.org -c commit.gpgsign=false"
    run(f"git init && git add . && git {anyone} commit -m Rehearse", shell=True, cwd=origin)
    run(["git", "clone", "--config", "core.autocrlf=true", origin, checkout])
    return checkout


def compose_services(checkout, **variables):
    """With these in .env, as Notepad saves it."""
    lines = (f"{name}={value}\n" for name, value in variables.items())
    (checkout / ".env").write_text("".join(lines), newline="\r\n")
    resolved = run(["docker-compose", "config"], cwd=checkout, env=outside_variables())
    return yaml.safe_load(resolved)["services"]


def start_proxy(command, caddyfile, folder, http_port, https_port, variables, log):
    """Caddy on loopback alone, with certificates of its own that nothing is told to trust."""
    contained = (
        f"admin off\ndefault_bind 127.0.0.1\nlocal_certs\nskip_install_trust\n"
        f"http_port {http_port}\nhttps_port {https_port}\n"
    )
    text = caddyfile.read_text()
    assert "admin off\n" in text
    caddyfile.write_text(text.replace("admin off\n", contained))
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    return subprocess.Popen(command, env=variables | homes, stdout=log, stderr=log)


@contextmanager
def own_proxy(folder, url, upstream_port, rules=""):
    """One of the host's own. For HTTPS, this gives its root certificate."""
    file, port = folder / "Caddyfile", int(url.rpartition(":")[2])
    site = f"{url} {{\nreverse_proxy 127.0.0.1:{upstream_port} {{\n{rules}\n}}\n}}\n"
    file.write_text("{\nadmin off\n}\n" + site)
    command, ports = ["caddy", "run", "--config", file], (free_port(), free_port())
    with ExitStack() as running:
        log = running.enter_context((folder / "log").open("w"))
        process = start_proxy(command, file, folder, *ports, dict(os.environ), log)
        running.enter_context(process)
        running.callback(process.kill)
        wait_until(lambda: is_listening(port))
        wait_until(lambda: url.startswith("http:") or any(folder.glob("**/localhost.crt")))
        yield str(folder / "caddy/pki/authorities/local/root.crt")


class Stack(ExitStack):
    def __init__(self, image, folder, **variables):
        super().__init__()
        self.image, self.folder, self.processes, self.postgres = image, folder, {}, None
        self.ports = {name: free_port() for name in [*PORTS, "https"]}
        self.url = f"http://127.0.0.1:{self.ports['proxy']}"
        self.checkout = check_out_as_on_windows(folder)
        self.configure(**variables)
        self.callback(lambda: self.stop(*self.processes))

    def configure(self, **variables):
        self.services = compose_services(self.checkout, **variables)

    def root_certificate(self):
        wait_until(lambda: any(self.folder.glob("certificates/**/localhost.crt")))
        return str(self.folder / "certificates/caddy/pki/authorities/local/root.crt")

    def _local(self, name, text):
        for volume in self.services[name].get("volumes", []):
            source, target = volume.split(":")[:2]
            text = re.sub(f"^{target}(?=/|$)", str(self.folder / source.split("/")[-1]), text)
        for host, port in PORTS.items():
            text = text.replace(f"{host}:{port}", f"127.0.0.1:{self.ports[host]}")
        if name in PORTS:
            text = re.sub(rf"(^|(?<=:)){PORTS[name]}(?=/|$)", str(self.ports[name]), text)
        return "127.0.0.1" if text == "0.0.0.0" else text

    def _command(self, name, words):
        return [self._local(name, word) for word in words]

    def _variables(self, name):
        service = self.services[name]
        own = (self.image.variables if "build" in service else {}) | service.get("environment", {})
        return outside_variables() | {key: self._local(name, value) for key, value in own.items()}

    def up(self, name="proxy"):
        """Starts a service after those that it depends on, and waits until it is healthy."""
        service = self.services[name]
        self._up_before(name)
        if "healthcheck" not in service:
            run(self._command(name, service["command"]), env=self._variables(name), cwd=self.folder)
            return
        if name == "postgres":
            self.postgres = self.postgres or self._start_postgres()
        elif name not in self.processes:
            self.processes[name] = self._start(name)
        wait_until(lambda: self.is_healthy(name), 90, 0.3)

    def _up_before(self, name):
        for needed in self.services[name].get("depends_on", {}):
            if needed != "migrate" or not {"web1", "web2"} & self.processes.keys():
                self.up(needed)

    def _start(self, name):
        command, variables = (
            self._command(name, self.services[name]["command"]),
            self._variables(name),
        )
        with (self.folder / f"{name}.log").open("a") as log:
            if name == "proxy":
                caddyfile = self.folder / "deploy" / "Caddyfile"
                shutil.copytree(self.checkout / "deploy", caddyfile.parent, dirs_exist_ok=True)
                caddyfile.write_text(self._local(name, caddyfile.read_text()))
                ports = self.ports["proxy"], self.ports["https"]
                store = self.folder / "certificates"
                return start_proxy(command, caddyfile, store, *ports, variables, log)
            command += ["--bind", "127.0.0.1"] if name == "redis" else []
            return subprocess.Popen(command, env=variables, cwd=self.folder, stdout=log, stderr=log)

    def _start_postgres(self):
        """As the image does: a user, a database, and a password for everyone who comes by TCP."""
        variables = self._variables("postgres")
        server = Postgres()
        server.port = self.ports["postgres"]
        self.enter_context(server)
        password = Path(variables["POSTGRES_PASSWORD_FILE"]).read_text()
        user = variables["POSTGRES_USER"]
        local = {"host": "127.0.0.1", "port": server.port, "user": user, "dbname": "postgres"}
        with psycopg.connect(**local, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {variables['POSTGRES_DB']}")
            connection.execute(f"ALTER ROLE {user} PASSWORD '{password}'")
            (server.folder / "pg_hba.conf").write_text("host all all all scram-sha-256\n")
            connection.execute("SELECT pg_reload_conf()")
        return server

    def is_healthy(self, name):
        assert name not in self.processes or self.processes[name].poll() is None, self.log(name)
        kind, *check = self.services[name]["healthcheck"]["test"]
        assert kind == "CMD"
        command, variables = self._command(name, check), self._variables(name) | PROXIED
        return subprocess.run(command, env=variables, capture_output=True).returncode == 0

    def stop(self, *names):
        """Returns their exit codes."""
        stopping = [self.processes.pop(name) for name in names]
        for process in stopping:
            process.terminate()
        return [process.wait(60) for process in stopping]

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def follow(self, script, **variables):
        """Runs a block of the manual, with this class in the place of `docker compose`."""
        for line in script.replace(" &&\n", "\n").splitlines():
            inside = re.search(r"docker compose (?:exec|run --rm)(?: -T)? (\w+) ", line)
            if inside:
                name = inside[1]
                if " run " in inside[0]:
                    self._up_before(name)
                else:
                    assert name in self.processes
                environment = self._variables(name) | variables
                command = line.replace(inside[0], "").replace(" /data/", f" {self.folder}/data/")
                run(command, shell=True, cwd=self.folder, env=environment)
                continue
            match shlex.split(line.removeprefix("docker compose ")):
                case ["up", "-d"]:
                    self.up()
                case ["stop", *names]:
                    for name, code in zip(names, self.stop(*names), strict=True):
                        assert code == 0, self.log(name)
                case ["down"]:
                    self.stop(*self.processes)
                case ["docker", "volume", "rm", "threefall_database"]:
                    assert not self.processes
                    self.postgres.stop()
                    self.postgres = None
                case ["pull", *names]:
                    pulled = {name for name, service in self.services.items() if "image" in service}
                    assert set(names) == pulled
                case ["build", "--pull"]:
                    pass  # The image is built once. test_install.py installs a newer version.
                case _:
                    raise AssertionError(f"The rehearsal cannot run: {line}")
