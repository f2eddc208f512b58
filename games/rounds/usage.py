"""Rate limits on what one player, or one IP address, can make the site store."""

from django.utils.translation import gettext_lazy as _

from plumbing.rate_limits import DAY_MS, MINUTE_MS, Limit, Meter, charge

NEW_GUESTS = Limit(
    "guests", 300, 10 * MINUTE_MS, _("Too many new guests have come from your network.")
)
NEW_ROUNDS = Limit(
    "rounds", 1200, 10 * MINUTE_MS, _("Too many new rounds have come from your network.")
)
SEARCHES = Limit(
    "searches", 100, 10 * MINUTE_MS, _("Too many boards have had to be proven for your network.")
)
PLAYERS_MOVES = Limit(
    "player", 100_000, DAY_MS, _("You have made as many moves as one day allows.")
)
GUESTS_MOVES = Limit(
    "address",
    500_000,
    DAY_MS,
    _("Your network’s guests have made as many moves as one day allows."),
)
MOVES_PER_NEW_ROUND = 10
"""What starting a round counts as."""


def for_moves(player_id: int | None, is_guest: bool, ip: str) -> list[Meter]:
    """Anyone can make a new guest, so the guests of one IP address also share a budget."""
    own = [PLAYERS_MOVES.of(player_id)] if player_id else []
    return [*own, GUESTS_MOVES.of_ip(ip)] if is_guest else own


def charge_for_a_search(ip: str) -> None:
    charge({SEARCHES.of_ip(ip): 1})
