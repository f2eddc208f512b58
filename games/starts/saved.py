"""Making and keeping `SavedStart` rows."""

from base64 import b32encode
from hashlib import blake2b

from games.engine.game import Game
from games.engine.rules import Message
from games.models import SavedStart
from games.starts.base import Deal


def code_for(game: Game, text: str, rules_version: int | None = None) -> str:
    """Ten characters, which are the same on every site. Other rules make it another start."""
    version = rules_version or game.engine.version
    name = game.name if version == 1 else f"{game.name}/{version}"
    digest = blake2b(f"{name} {text}".encode(), digest_size=10).digest()
    return b32encode(digest)[:10].decode().lower()


def unsaved(game: Game, kind: str, code: str, title: Message, deal: Deal) -> SavedStart:
    return SavedStart(
        code=code,
        game_name=game.name,
        rules_version=game.engine.version,
        kind=kind,
        title_code=title.code,
        title_values=title.values,
        setup=deal.setup,
        solution=list(deal.solution),
        move_limit=deal.move_limit,
    )


def keep(start: SavedStart) -> SavedStart:
    """Stores the start unless its code is taken, and returns the stored row."""
    if start.pk:
        return start
    stored = SavedStart.objects.filter(code=start.code)
    if found := stored.first():
        return found
    SavedStart.objects.bulk_create([start], ignore_conflicts=True)
    return stored.get()
