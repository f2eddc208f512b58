from typing import Literal

from plumbing.types import Text

Code = Literal["malformed", "illegal", "stale", "too_fast", "over_budget", "unavailable"]


class Refusal(Exception):
    """A request that changed nothing. The message is for the player.

    One that is raised on a worker's thread is lazy, as only the socket knows its language.
    """

    def __init__(self, code: Code, message: Text, **details: object) -> None:
        super().__init__(message)
        self.code, self.details = code, details
