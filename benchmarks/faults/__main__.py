"""`python -m benchmarks.faults` prints what happened, and fails if any move came to harm."""

import argparse
import asyncio
import json
import sys
from itertools import cycle, islice

from benchmarks.stage import stage


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks.faults")
    parser.add_argument("--times", type=int, default=2, help="how often to cause each fault")
    parser.add_argument("--faults", type=int, help="so many in all, instead")
    parser.add_argument("--moves", type=int, default=20_000, help="at least so many in all")
    parser.add_argument(
        "--pause", type=float, default=0.05, help="seconds between a client's moves"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sqlite", action="store_true", help="one process, with no Redis")
    options = parser.parse_args()

    with stage(options.sqlite, THREEFALL_COMPETITIONS="on") as place:
        # These need the stage's database.
        from benchmarks.faults import harness
        from benchmarks.faults.faults import faults_for
        from benchmarks.faults.scene import scene_on

        with scene_on(place, options.seed) as scene:
            for client in scene.clients:
                client.pause_seconds = options.pause
            kinds = list(faults_for(scene))
            count = options.faults or options.times * len(kinds)
            plan = list(islice(cycle(kinds), count))
            scene.chance.shuffle(plan)
            waits = asyncio.run(harness.run(scene, plan, options.moves))
            report = harness.report(scene, plan, waits)
    print(json.dumps(report, indent=2))
    return any(report["harm"].values())


sys.exit(main())
