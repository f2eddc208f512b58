"""Every change to a level. A layout reaches players only with a Proof."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games import organisers
from games.marbles.levels.faults import faults
from games.marbles.levels.proof import Proof
from games.marbles.levels.reader import BadLayout
from games.marbles.rules.board import from_text
from games.marbles.solver.difficulty import Measures, debt
from games.models import Level, Pack, Revision
from games.models.levels import LevelQuerySet

GAME = "marbles"
SECRET = _("A competition has this layout, so it cannot be published until that has ended.")
NOT_FULL = _(
    "A level of the first pack needs 48 marbles in five colours, around a gap in the centre."
)

_THE_LEVEL = f"game_name = '{GAME}' AND number = %(number)s"
# A conflict would use up an id, and levels' links show their ids.
_ADD_LEVEL = f"""
    INSERT INTO games_level (game_name, pack_id, number, title, retired, draft, edition)
    SELECT '{GAME}', %(pack)s, %(number)s, %(title)s, %(retired)s, '', 0
    WHERE NOT EXISTS (SELECT 1 FROM games_level WHERE {_THE_LEVEL})
    ON CONFLICT DO NOTHING"""
_ITS_REVISION = """
    SELECT id FROM games_revision WHERE level_id = games_level.id AND layout = %(layout)s"""
_ADD_REVISION = f"""
    INSERT INTO games_revision
        (level_id, layout, solution, preparation, debt, effort, hasty_wins, created_at)
    SELECT id, %(layout)s, %(solution)s, %(preparation)s, %(debt)s, %(effort)s, %(hasty_wins)s,
        %(now)s
    FROM games_level WHERE {_THE_LEVEL} AND NOT EXISTS ({_ITS_REVISION})"""
_MAKE_CURRENT = f"""
    UPDATE games_level
    SET pack_id = %(pack)s, title = %(title)s, retired = %(retired)s, edition = edition + 1,
        current_id = ({_ITS_REVISION}), draft = CASE WHEN draft = %(layout)s THEN '' ELSE draft END
    WHERE {_THE_LEVEL}"""


class Release(NamedTuple):
    """For the level of that number, which is made if there is none."""

    number: int
    pack: Pack
    title: str
    retired: bool
    proof: Proof
    measures: Measures | None


def levels() -> LevelQuerySet:
    return Level.objects.filter(game_name=GAME)


def packs() -> QuerySet[Pack]:
    return Pack.objects.filter(game_name=GAME)


def fits(layout: str, pack: Pack) -> bool:
    return not faults(layout, pack.any_shape)


def save_draft(level: Level, layout: str) -> None:
    """Save the level's own fields, and keep the layout for later if it is not the published one."""
    level.draft = "" if level.current and level.current.layout == layout else layout
    level.edition += 1
    level.save()


def is_secret(layout: str) -> bool:
    return organisers.is_secret(layout) and not Revision.objects.filter(layout=layout).exists()


def publish(level: Level, proof: Proof, measures: Measures | None = None) -> Revision:
    """Save the level, and publish one layout as `publish_all` does."""
    with transaction.atomic():
        level.save()
        release = Release(level.number, level.pack, level.title, level.retired, proof, measures)
        publish_all([release])
    level.refresh_from_db()
    assert level.current
    return level.current


def publish_all(releases: Sequence[Release], unsaved: Iterable[Pack] = ()) -> None:
    """Give new rounds these layouts, and save those packs: all or none. Raises BadLayout.

    A draft of another layout is kept. A layout that a level has had before gets its old revision
    back, so that the results which players reached on it count as current again.

    This is SQL because on SQLite moves wait for it, and the ORM needs seconds for 2,000 levels.
    """
    if not releases:
        return
    if any(is_secret(release.proof.layout) for release in releases):
        raise BadLayout(SECRET)
    if not all(fits(release.proof.layout, release.pack) for release in releases):
        raise BadLayout(NOT_FULL)
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    rows = [
        {
            "number": number,
            "title": title,
            "retired": retired,
            "layout": proof.layout,
            "solution": connection.ops.adapt_json_value(list(proof.solution), None),
            "now": now,
            **(measures._asdict() if measures else dict.fromkeys(Measures._fields)),
            "debt": debt(from_text(proof.layout)),
        }
        for number, _pack, title, retired, proof, measures in releases
    ]
    with transaction.atomic(), connection.cursor() as cursor:
        for pack in unsaved:
            pack.save()
        for row, release in zip(rows, releases, strict=True):
            row["pack"] = release.pack.pk
        for statement in (_ADD_LEVEL, _ADD_REVISION, _MAKE_CURRENT):
            cursor.executemany(statement, rows)


def record_measures(layout: str, measures: Measures) -> None:
    """Complete the revisions that were published before their layout had been measured."""
    Revision.objects.filter(layout=layout, hasty_wins=None).update(**measures._asdict())


def retire(levels: QuerySet[Level], retired: bool = True) -> int:
    return levels.filter(retired=not retired).update(retired=retired, edition=F("edition") + 1)
