"""The `threefall` command: Django's management commands on Threefall's settings.

Django is imported late, because search workers import this module too and have no use for it.
"""

import atexit
import gc
import os
import sys
from importlib import import_module, metadata
from pathlib import Path

USAGE = """\
usage: threefall COMMAND [OPTIONS]

Hosting
  serve            Migrate, load missing levels and serve the site
  prepare          Do all of that but the serving
  migrate          Only migrate, after a backup
  createsuperuser  Make an admin
  changepassword   Set a player's password
  rescue           Let in a player who has lost their passkey or authenticator app
  relink           Keep players' links when the provider of single sign-on has moved
  backup           Write the database and the secret key to one file
  restore          Read such a file back, into SQLite or PostgreSQL, or only its key
  housekeeping     Remove expired sessions and lost guests now, as the server does daily

Games
  step             Play one move for each JSON line on standard input
  solve            Find a way to clear Marbles layouts
  puzzles          Make the shipped puzzles again
  levels           Export, import, adopt or generate levels
  audit            Replay every result from its moves

`threefall COMMAND --help` gives the options. `threefall help --commands` lists Django's as well.
"""
WITHOUT_A_SITE = {"step": "games", "puzzles": "games", "solve": "games.marbles"}
"""These commands need no settings. Each is given with its app."""


def main() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] == ["help"] and arguments[1:2] and not arguments[1].startswith("-"):
        arguments = [arguments[1], "--help"]
    try:
        if arguments in ([], ["help"], ["--help"], ["-h"]):
            print(USAGE, end="")
        elif arguments in (["version"], ["--version"]):
            print("Threefall", version())
        elif arguments[0] in WITHOUT_A_SITE:
            import_module("django.conf").settings.configure(USE_I18N=False)
            app = WITHOUT_A_SITE[arguments[0]]
            command = import_module(f"{app}.management.commands.{arguments[0]}").Command()
            command.run_from_argv(["threefall", *arguments])
        else:
            _run_on_the_site(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # The reader has gone, so Python's last flush would fail as well.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def version() -> str:
    try:
        return metadata.version("threefall")
    except metadata.PackageNotFoundError:  # A checkout.
        import tomllib

        project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
        return str(project["project"]["version"])


def _run_on_the_site(arguments: list[str]) -> None:
    # A short command would otherwise spend much of its time on garbage collection.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)

    import django.db
    from django.core.management import execute_from_command_line

    from config.environment import BadSetting
    from config.web.logs import first_line

    os.umask(0o077)  # Only the owner may read the database and the backups.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    try:
        settings = import_module("config.settings")
    except BadSetting as error:
        sys.exit(str(error))
    try:
        execute_from_command_line(["threefall", *arguments])
    except (django.db.OperationalError, django.db.ProgrammingError) as error:
        if "--traceback" in arguments:
            raise
        cause = first_line(error)
        if cause.startswith(("no such table", "no such column", "relation ", "column ")):
            sys.exit("The database is not ready. Run `threefall prepare` first.")
        sys.exit(f"The database that {settings.DATABASE_VARIABLE} leads to failed: {cause}")
