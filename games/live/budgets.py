"""The daily budgets of `games.rounds.usage`, for moves."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Sequence

from games.live.threads import BACKGROUND
from plumbing.rate_limits import Meter, Reading, add, with_advice
from plumbing.refusal import Refusal


class MoveBudgets:
    """Counts this process's moves in memory, and settles with the database every few seconds.

    So a move costs no query, and a budget may be overdrawn by what those seconds hold.
    """

    def __init__(self) -> None:
        self._unsaved: Counter[Meter] = Counter()
        self._spent: dict[Meter, Reading] = {}
        self._saves = BACKGROUND.batches(_add_each)

    def check(self, meters: Iterable[Meter]) -> None:
        for meter in meters if self._spent else ():
            if (reading := self._spent.get(meter)) and reading.seconds_left > 0:
                raise Refusal("over_budget", with_advice(meter.limit.cause, reading.seconds_left))

    def count(self, meters: Iterable[Meter], moves: int = 1) -> None:
        for meter in meters:
            self._unsaved[meter] += moves

    async def settle(self) -> None:
        """Adds the counts to the database. During an outage they are dropped."""
        amounts, self._unsaved = self._unsaved, Counter()
        readings = await asyncio.gather(
            *map(self._saves.submit, amounts.items()), return_exceptions=True
        )
        self._spent = {meter: old for meter, old in self._spent.items() if old.seconds_left > 0}
        for meter, reading in zip(amounts, readings, strict=True):
            if isinstance(reading, Reading) and reading.used >= meter.limit.most:
                self._spent[meter] = reading


def _add_each(amounts: Sequence[tuple[Meter, int]]) -> list[Reading]:
    readings = add(dict(amounts))
    return [readings[meter] for meter, _ in amounts]
