"""What the list of rounds shows, as spreadsheets."""

from collections.abc import Iterator
from itertools import islice

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from accounts.models import Player
from games import titles
from games.admin.progress import progress_on
from games.engine.catalogue import GAMES
from games.engine.rules import Message
from games.models import Purpose, Result, Round
from games.starts.base import Start
from games.starts.by_game import starts_of
from plumbing.paging import each_of
from plumbing.spreadsheets import Cell, Row, Spreadsheet, with_the_zone
from plumbing.streaming import ROWS_PER_QUERY

PLAYERS_PER_CHUNK = 10
_OF_A_ROUND = ("player", "player__username", "player__is_guest", "game_name", "purpose")


def results(rounds: QuerySet[Round]) -> Spreadsheet:
    """A row for each finish of these rounds."""
    counters = {
        "ended_early": _("Ended early"),
        "medals": _("Medals"),
        "progress": _("Cleared or level"),
        "score": _("Score"),
        "moves": _("Moves"),
        "undos": _("Undos"),
        "spent": _("Rainbows used"),
        "hints": _("Hints"),
    }
    headings = [
        *(_("Round"), _("Player’s number"), _("Player"), _("Game"), _("Title"), _("Purpose")),
        *(with_the_zone(_("Finished")), *counters.values(), _("Active seconds")),
    ]
    return Spreadsheet("results", headings, _results(rounds, list(counters)))


def _results(rounds: QuerySet[Round], counters: list[str]) -> Iterator[Row]:
    finished = rounds.filter(Exists(Result.objects.filter(round=OuterRef("pk"))))
    every = each_of(
        finished.values("id", "title_code", "title_values", *_OF_A_ROUND), ["id"], ROWS_PER_QUERY
    )
    while some := {round["id"]: round for round in islice(every, ROWS_PER_QUERY)}:
        theirs = Result.objects.filter(round__in=some)
        columns = theirs.values("id", "round", "finished_at", "active_ms", *counters)
        for result in each_of(columns, ["id"], ROWS_PER_QUERY):
            round = some[result["round"]]
            game = GAMES[round["game_name"]]
            yield [
                round["id"],
                round["player"],
                _("Guest") if round["player__is_guest"] else round["player__username"],
                str(game),
                titles.say(game, Message(round["title_code"], round["title_values"])),
                str(Purpose(round["purpose"]).label),
                result["finished_at"],
                *(result[name] for name in counters),
                result["active_ms"] // 1000,
            ]


def players_by_level(with_idle_players: bool) -> Spreadsheet:
    """Each account's medals and best score on each published level, as its player sees them."""
    levels = [
        start
        for game in GAMES.values()
        for start in starts_of(game).picker.offered()
        if start.level
    ]
    headings = [_("Player’s number"), _("Player"), _("Levels cleared")]
    for level in levels:
        title = {"level": str(level)}
        headings += [_("%(level)s (medals)") % title, _("%(level)s (score)") % title]
    headings += [_("%(level)s (status)") % {"level": level} for level in levels]
    players = Player.objects.filter(is_guest=False)
    if not with_idle_players:
        players = players.filter(Exists(Round.objects.filter(player=OuterRef("pk"))))
    rows = (
        _row(each, levels) for each in each_of(players.only("username"), ["id"], ROWS_PER_QUERY)
    )
    return Spreadsheet("players-by-level", headings, rows, PLAYERS_PER_CHUNK)


def _row(player: Player, levels: list[Start]) -> Row:
    lines = progress_on(player, levels)
    row: list[Cell] = [player.pk, player.username]
    row.append(sum(line.best.medals > 0 for line in lines if line.best))
    for _level, best, _status in lines:
        row += [best.medals, best.score] if best else [None, None]
    return [*row, *(line.status for line in lines)]
