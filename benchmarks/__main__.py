"""`python -m benchmarks [NAME...]` prints the tables of docs/performance.md."""

import argparse
import subprocess
import sys
from importlib import import_module

from benchmarks.stage import stage

NAMES = (
    "versus",
    "crowd",
    "races",
    "hints",
    "neighbours",
    "growth",
    "engines",
    "solver",
    "coach",
    "medals",
    "browser",
    "day",
    "pages",
    "rankings",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}")
    parser.add_argument("--passes", type=int, default=3)
    parser.add_argument("--sqlite", action="store_true", help="instead of PostgreSQL and Redis")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"no benchmark is called {unknown.pop()}")

    if len(options.names) == 1:
        with stage(options.sqlite) as place:
            import_module(f"benchmarks.{options.names[0]}").run(place, options.passes)
        return
    flags = ["--passes", str(options.passes), *["--sqlite"] * options.sqlite]
    for name in options.names or NAMES:  # Each gets a new process and an empty database.
        subprocess.run([sys.executable, "-m", "benchmarks", name, *flags], check=True)


if __name__ == "__main__":
    main()
