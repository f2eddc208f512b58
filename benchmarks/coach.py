"""How far a player gets in Blocks by following every hint, and what the hints cost."""

import time
from statistics import mean, median

from benchmarks import figures
from benchmarks.stage import Stage
from games.blocks.rules import blocks
from games.blocks.solver.coach import advise
from games.engine.advice import Question
from games.engine.rules import Json

SHOTS = 120
SEEDS = [f"benchmark {number}" for number in range(20)]
"""Never tune the coach on these."""


def run(stage: Stage, passes: int) -> None:
    figures.heading(
        "Colours", "Levels cleared", "Median ms", "Mean ms", "Median ms of a new plan", "Worst ms"
    )
    for colours in (5, 7, 10):
        times: list[float] = []
        plans: list[float] = []
        levels = [_follow_hints(colours, seed, times, plans) for seed in SEEDS]
        costs = median(times), mean(times), median(plans), max(times)
        cleared = f"{mean(levels):.2f} ({min(levels)}–{max(levels)})"
        figures.row(str(colours), cleared, *map(figures.number, costs))


def _follow_hints(colours: int, seed: str, times: list[float], plans: list[float]) -> int:
    position = blocks.start(str(colours), seed)
    memo: Json = {}
    while position.shots < SHOTS and not blocks.over(position):
        started = time.process_time()
        advice = advise(Question(blocks.dump(position), memo=memo))
        times.append((time.process_time() - started) * 1000)
        if advice.memo != memo:
            plans.append(times[-1])
        position, memo = blocks.play(position, str(advice.move)).position, advice.memo
    return position.level - 1
