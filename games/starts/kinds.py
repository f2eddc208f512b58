"""The kinds of start, and which of them a form, a link or a round belongs to."""

from collections.abc import Mapping

from django.http import Http404
from django.utils.translation import gettext as _

from games.engine.game import Game
from games.models import Round
from games.starts import boards, dailies, levels, made, puzzles
from games.starts.base import BY_CODE, NoSuchStart, Start
from games.starts.by_game import starts_of
from games.starts.kind import Kind, Onward, Visitor

KINDS: list[Kind] = [made.KIND, boards.KIND, dailies.KIND, puzzles.KIND, levels.KIND]


def read(game: Game, form: Mapping[str, str], visitor: Visitor) -> Start:
    """The start that a form asks for. With no field at all, that is the picker's default."""
    asked = {field: kind for kind in KINDS for field in kind.fields(game) if field in form}
    given = [field for field in (*asked, BY_CODE) if field in form]
    if len(given) > 1:
        raise NoSuchStart(_("Send only one of these: %(names)s.") % {"names": ", ".join(given)})
    if BY_CODE not in form:
        return next(iter(asked.values()), levels.KIND).read(game, form, visitor)
    if not (kind := of_code(form[BY_CODE])):
        raise Http404
    return kind.open(form[BY_CODE], visitor)


def of_code(code: str) -> Kind | None:
    return next((kind for kind in KINDS if kind.owns(code)), None)


def of_round(round: Round) -> Kind:
    name = round.saved_start.kind if round.saved_start else None
    return next((kind for kind in KINDS if kind.name == name), levels.KIND)


def start_of(round: Round) -> Start | None:
    """The round's start as it is today, if others can play it too."""
    if saved := round.saved_start:
        return Start.from_saved(saved) if of_round(round).offers(saved) else None
    return starts_of(round.game).picker.with_key(round.start_key) if round.was_picked else None


def after(round: Round, won: bool) -> Onward:
    return of_round(round).after(round, won)
