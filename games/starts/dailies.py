"""One start a day for each game.

Its seed is derived from the site's secret key, so nobody can guess it and every process makes the
same one. Its first round stores it, and from then on no upgrade can change it.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time

from django.contrib.auth.views import redirect_to_login
from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from games import organisers, titles
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.engine.rules import Message
from games.engine.workers import alone
from games.models import Purpose, Round, SavedStart
from games.progress.streaks import days_of, streak
from games.rounds import usage
from games.starts import saved
from games.starts.base import Deal, NoSuchStart, Start
from games.starts.by_game import starts_of
from games.starts.kind import Elsewhere, Kind, Link, Visitor
from plumbing.text import paragraph

FIRST_DAY = date(2020, 1, 1)

_dealt: dict[str, Deal] = {}
"""A cache by seed. It has at most one small entry for each day since the first."""


class Daily(Kind):
    """A code is the game's name and the day. It opens whether or not the start is stored yet."""

    name = "daily"

    def fields(self, game: Game) -> Sequence[str]:
        return ["daily"]

    def read(self, game: Game, form: Mapping[str, str], visitor: Visitor) -> Start:
        if not (day := day_in(form["daily"])):
            raise NoSuchStart(_("A day looks like 2027-01-31."))
        return self.open(code_of(game, day), visitor)

    def owns(self, code: str) -> bool:
        return code[:-11] in GAMES and code[-11] == "-" and day_in(code[-10:]) is not None

    def open(self, code: str, visitor: Visitor) -> Start:
        game, day = _game_and_day(code)
        if not (organiser := organisers.holder_of_daily(game, day)):
            return Start.from_saved(of_day(game, day, visitor.ip))
        if not visitor.player or visitor.player.is_guest:
            raise Elsewhere(redirect_to_login(reverse("start", args=[code])).url)
        raise Elsewhere(organiser.enter_daily(game, day, visitor.player))

    def link(self, code: str, visitor: Visitor) -> Link:
        game, day = _game_and_day(code)
        title = titles.say(game, title_of(day))
        todays = code_of(game, today) if day != (today := timezone.localdate()) else ""
        extras = {"day": day, "todays": todays, "own": days_of(visitor.player, game).get(day)}
        if organisers.holder_of_daily(game, day):
            return Link(game, title, starts_of(game).daily.terms(day), None, extras)
        start = Start.from_saved(of_day(game, day, visitor.ip))
        return Link(game, title, self.terms(start), start, extras)

    def terms(self, start: Start) -> str:
        assert start.saved
        assert start.saved.day
        terms = starts_of(start.game).daily.terms(start.saved.day)
        if start.saved.solution:
            return paragraph(terms, _("It is proven that this board can be cleared."))
        # Release 1 stored its daily competitions with no limit, so today's terms are not theirs.
        return terms if start.saved.move_limit else ""

    def prepare(self, round: Round) -> None:
        """A daily competition keeps its hours, even if the site's time zone has changed since."""
        is_today = bool(round.saved_start and round.saved_start.day == timezone.localdate())
        round.on_its_day = is_today or round.purpose == Purpose.COMPETITION

    def standing(self, round: Round) -> Mapping[str, object]:
        return {"streak": streak(days_of(round.player, round.game))}


KIND = Daily()


def _game_and_day(code: str) -> tuple[Game, date]:
    if not has_come(day := date.fromisoformat(code[-10:])):
        raise Http404
    return GAMES[code[:-11]], day


def day_in(text: str) -> date | None:
    """Returns None unless the text has the form 2027-01-31."""
    with suppress(ValueError):
        return date.fromisoformat(text) if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else None
    return None


def has_come(day: date) -> bool:
    return FIRST_DAY <= day <= timezone.localdate()


def dawn(day: date) -> datetime:
    """When the day begins. With summer time, a day has 23 to 25 hours."""
    return datetime.combine(day, time(), timezone.get_default_timezone()).astimezone(UTC)


def code_of(game: Game, day: date) -> str:
    return f"{game.name}-{day}"


def title_of(day: date) -> Message:
    return Message("daily", {"day": day.isoformat()})


def of_day(game: Game, day: date, ip: str = "") -> SavedStart:
    """Perhaps unsaved. Never call it in a transaction. Raises NoAnswer or OverLimit."""
    code = code_of(game, day)
    if stored := SavedStart.objects.filter(code=code).first():
        return stored
    seed = salted_hmac("daily", code, algorithm="sha256").hexdigest()
    needs_a_search = (starts := starts_of(game)).boards is not None
    deal = _search(game, day, seed, ip) if needs_a_search else starts.daily.deal(day, seed)
    start = saved.unsaved(game, KIND.name, code, title_of(day), deal)
    start.day, start.seed = day, seed
    return start


def _search(game: Game, day: date, seed: str, ip: str) -> Deal:
    """Searches once for everyone who arrives at midnight. Only that request is charged."""
    if seed not in _dealt:
        with alone(f"daily {seed}"):
            if seed not in _dealt:
                if ip and day < timezone.localdate():
                    usage.charge_for_a_search(ip)
                _dealt[seed] = starts_of(game).daily.deal(day, seed)
    return _dealt[seed]
