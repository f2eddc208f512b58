"""One start a day for each game.

Its seed is derived from the site's secret key, so nobody can guess it and every process makes the
same one. Once it is stored, a day ahead or with its first round, no upgrade can change it.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import product

from django.http import Http404
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from accounts.models import Player
from games import organisers
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.engine.par import coachs_line, played
from games.engine.rules import Message
from games.engine.workers import NoAnswer, alone, for_players
from games.models import Round, SavedStart
from games.progress.today import Today, today_of
from games.rounds import current, usage
from games.starts import saved
from games.starts.base import Deal, NoSuchStart, Start
from games.starts.by_game import starts_of
from games.starts.kind import Elsewhere, Kind, Link, Offer, Onward, Visitor
from plumbing.text import paragraph

FIRST_DAY = date(2020, 1, 1)
TODAY = "today"
"""In a form, in place of a day. It resumes a round that is under way."""

_dealt: dict[str, Deal] = {}
"""A cache by seed. It has at most one small entry for each day since the first."""


class Daily(Kind):
    """A code is the game's name and the day. It opens whether or not the start is stored yet."""

    name = "daily"

    def fields(self, game: Game) -> Sequence[str]:
        return ["daily"]

    def read(self, game: Game, form: Mapping[str, str], visitor: Visitor) -> Start:
        if form["daily"] == TODAY:
            if visitor.player and (round := unfinished(visitor.player, game, timezone.localdate())):
                raise Elsewhere(round.get_absolute_url())
            return self.open(code_of(game, timezone.localdate()), visitor)
        if not (day := day_in(form["daily"])):
            raise NoSuchStart(_("A day looks like 2027-01-31."))
        return self.open(code_of(game, day), visitor)

    def owns(self, code: str) -> bool:
        return code[:-11] in GAMES and code[-11] == "-" and day_in(code[-10:]) is not None

    def open(self, code: str, visitor: Visitor) -> Start:
        return Start.from_saved(with_par(of_day(*_game_and_day(code), visitor.ip), visitor.ip))

    def link(self, code: str, visitor: Visitor) -> Link:
        game, day = _game_and_day(code)
        start, today = Start.from_saved(of_day(game, day, visitor.ip)), timezone.localdate()
        extras = {"day": day, "todays": code_of(game, today) if day != today else ""}
        return Link(game, str(start), self.terms(start), start, extras)

    def terms(self, start: Start) -> str:
        assert start.saved
        assert start.saved.day
        terms = starts_of(start.game).daily.terms(start.saved.day)
        if not start.game.endless:
            return paragraph(terms, _("It is proven that this board can be cleared."))
        # Release 1 stored its daily competitions with no limit, so today's terms are not theirs.
        return terms if start.saved.move_limit else ""

    def prepare(self, round: Round) -> None:
        day = timezone.localdate()
        round.on_its_day = bool(round.saved_start and round.saved_start.day == day)
        if round.on_its_day:
            organisers.daily_begins(round.game, day)

    def standing(self, round: Round) -> Mapping[str, object]:
        assert round.saved_start
        with_par(round.saved_start)
        today = today_of(round.player)
        [daily] = (each for each in today.dailies if each.game is round.game)
        return {"streak": daily.streak, "today": today}

    def after(self, round: Round, won: bool) -> Onward:
        return Onward(offer=next_of(today_of(round.player)))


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


def with_par(daily: SavedStart, ip: str = "") -> SavedStart:
    """Has the coach play it, if its par is the coach's score and is not known yet.

    Never call it in a transaction. If the solver is busy, the daily goes without for now.
    """
    rules = daily.game.rules_of(daily.rules_version)
    if daily.solution or not (rules and daily.game.endless and daily.move_limit):
        return daily
    with alone(f"par {daily.seed}"), suppress(NoAnswer):
        stored = SavedStart.objects.filter(code=daily.code)
        if found := stored.exclude(coachs_score=None).first():
            daily.solution, daily.coachs_score = found.solution, found.coachs_score
            return daily
        if ip and daily.day != timezone.localdate():
            usage.charge_for_a_search(ip)
        deal = daily.setup, daily.seed
        line = for_players.run(coachs_line, rules.engine, rules.coach, *deal, daily.move_limit)
        score = played(rules.engine, *deal, line).score
        daily.solution, daily.coachs_score = list(line), score
        saved.keep(daily)
        stored.update(solution=daily.solution, coachs_score=score)
    return daily


def prepare_ahead() -> None:
    """Stores today's and tomorrow's dailies with their par, so that no player waits for one."""
    today = timezone.localdate()
    for game, day in product(GAMES.values(), [today, today + timedelta(days=1)]):
        with suppress(NoAnswer):
            saved.keep(with_par(of_day(game, day)))


def unfinished(player: Player, game: Game, day: date) -> Round | None:
    """The player's latest round of that daily, unless it is over."""
    own = player.rounds.filter(game_name=game.name, saved_start__code=code_of(game, day))
    round = own.order_by("-played_at").first()
    return round if round and not current.is_over(round) else None


def next_of(today: Today) -> Offer | None:
    """The first of today's things that is still to be done."""
    if game := next((daily.game for daily in today.dailies if not daily.is_done), None):
        return Offer(game, "daily", TODAY, _("Today’s %(game)s") % {"game": game})
    if today.puzzles and not today.puzzles.finished:
        return Offer(today.puzzles.game, "puzzle", "next", _("Today’s puzzles"))
    return None
