"""Standings as CSV files."""

from django.utils.translation import gettext as _

from leaderboards.competitions import series
from leaderboards.competitions.models import TIME, Competition
from leaderboards.competitions.standings import Line, standings
from plumbing.spreadsheets import Spreadsheet


def of_standings(competition: Competition, name: str) -> Spreadsheet:
    columns = competition.columns

    def figure(line: Line, key: str) -> int | None:
        return getattr(line, key) if line.place and (key != TIME.key or line.time_ms) else None

    headings = [_("Milliseconds") if each == TIME else str(each.heading) for each in columns]
    rows = (
        (line.place, line.full_name, line.status_in_words, *(figure(line, c.key) for c in columns))
        for line in standings(competition)
    )
    return Spreadsheet(name, [_("Place"), _("Player"), _("Status"), *headings], rows)


def of_series(newest: Competition, name: str) -> Spreadsheet:
    standings(newest)  # It may be due to freeze.
    headings = [_("Place"), _("Player"), _("Points"), _("Wins"), _("Races")]
    rows = (
        (total.place, total.full_name, total.points, total.wins, total.races)
        for total in series.table(newest)
    )
    return Spreadsheet(name, headings, rows)
