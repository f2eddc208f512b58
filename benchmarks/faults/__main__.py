"""`python -m benchmarks.faults` prints what happened, and fails if any move came to harm."""

import argparse
import asyncio
import json
import sys

from benchmarks.stage import stage


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks.faults")
    parser.add_argument("--faults", type=int, default=24)
    parser.add_argument("--moves", type=int, default=20_000, help="at least so many in all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sqlite", action="store_true", help="one process, with no Redis")
    options = parser.parse_args()

    with stage(options.sqlite) as place:
        from benchmarks.faults import harness  # It needs the stage's database.

        clients = harness.new_clients(place, options.seed)
        faults = asyncio.run(
            harness.run(place, clients, options.faults, options.moves, options.seed)
        )
        report = harness.report(clients, faults)
    print(json.dumps(report, indent=2))
    return any(report["harm"].values())


sys.exit(main())
