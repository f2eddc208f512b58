"""The daily challenges. The day's first visitor brings them into being, so none can leak early."""

from datetime import timedelta

from django.utils import timezone

from games.catalogue import GAMES
from leaderboards.competitions.models import Competition, Use


def todays() -> list[int]:
    """Their ids."""
    start = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    games = {f"daily-{game.name}-{start:%Y-%m-%d}": game for game in GAMES.values()}
    found = Competition.objects.in_bulk(games, field_name="key")
    for key, game in games.items():
        if key in found:
            continue
        daily = {
            "use": Use.DAILY,
            "game": game,
            "setup": game.starts.competition_setup(None),
            "starts_at": start,
            "ends_at": start + timedelta(days=1),
        }
        found[key], _ = Competition.objects.get_or_create(key=key, defaults=daily)
    return [found[key].pk for key in games]
