from typing import Literal

Code = Literal["malformed", "illegal", "stale", "too_fast", "over_budget", "unavailable"]


class Refusal(Exception):
    """A request that changed nothing. The message is for the player."""

    def __init__(self, code: Code, message: str, **details: object) -> None:
        super().__init__(message)
        self.code, self.details = code, details
