"""What a round or a competition is called. A title is stored as a code and its values."""

from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, pgettext

from games.engine.game import Game
from games.engine.rules import Message

FIRST_PACK = "Classic"
BEGINNERS_PACK = gettext_noop("First steps")


def typed(name: str) -> Message:
    return Message("typed", {"name": name})


def level_name(title: str) -> str:
    """The catalogue has the titles of the shipped levels. Any other stays as it was typed."""
    return pgettext("level title", title)


def unlinked(title: Message) -> Message:
    """For a round that has no link to its start. A maker's title could never be removed from it."""
    return Message("own_layout") if title.code == "made" else title


def pack_name(name: str, is_for_beginners: bool) -> str:
    if is_for_beginners:
        return name.replace(BEGINNERS_PACK, _(BEGINNERS_PACK))
    return pgettext("pack name", "Classic") if name == FIRST_PACK else name


def say(game: Game, title: Message) -> str:
    """Any other code is the game's own."""
    match title:
        case "typed" | "made", {"name": str(name)}:
            return name
        case "level", {"step": step, "name": name}:
            return _("Step %(number)s: %(name)s") % {"number": step, "name": level_name(name)}
        case "level", {"number": number, "name": name}:
            return _("Level %(number)s: %(name)s") % {"number": number, "name": level_name(name)}
        case "test_play", level:
            return _("Test play of %(level)s") % {"level": say(game, Message("level", level))}
        case "daily", {"day": day}:
            # Translators: a format for Django's `date` filter, as in 31 January 2027.
            day = date_format(date.fromisoformat(day), pgettext("date format", "j F Y"))
            return _("Daily %(game)s, %(day)s") % {"game": game.title, "day": day}
        case "race", _values:
            return _("%(game)s race") % {"game": game.title}
    return game.say(title)
