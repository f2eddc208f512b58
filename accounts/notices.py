"""Telling every server process that a player's sign-in may have ended."""

from plumbing.notices import announce

SIGN_INS_GROUP = "sign-ins"


def recheck_sockets(player_id: int) -> None:
    announce(SIGN_INS_GROUP, {"type": "recheck", "player": player_id})
