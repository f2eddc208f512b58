"""Telling the server's processes of a change to rounds that is no move."""

from plumbing.notices import announce

ROUNDS_GROUP = "rounds"


def recheck_round(*round_ids: int) -> None:
    """Have every process look again at these rounds, and at who may be on them."""
    if round_ids:
        notices = [["recheck", round_id] for round_id in round_ids]
        announce(ROUNDS_GROUP, {"type": "notices", "notices": notices})
