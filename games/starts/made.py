"""Boards that players publish from the editor, and every change to one."""

import secrets
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from accounts.models import Player
from games.engine.game import Game
from games.engine.rules import Message
from games.models import MadeBoard, Round, SavedStart, WithdrawnBy
from games.starts import saved
from games.starts.base import Deal, NoSuchStart, Start
from games.starts.boards import Board
from games.starts.kind import Link, Visitor

BOARDS_PER_PLAYER = 100
"""Withdrawn ones do not count."""
CODE_LENGTH = 16


class BoardWithdrawn(Http404):
    """404.html recognises this class by its name."""


class Byline(NamedTuple):
    """Only an account has one."""

    title: str = ""
    shows_name: bool = False


class Made(Board):
    name = "made"

    def fields(self, game: Game) -> Sequence[str]:
        return []

    def owns(self, code: str) -> bool:
        return len(code) == CODE_LENGTH and super().owns(code)

    def open(self, code: str, visitor: Visitor) -> Start:
        if not self.offers(start := self._saved(code).select_related("made__maker").get()):
            raise BoardWithdrawn
        return Start.from_saved(start)

    def offers(self, start: SavedStart) -> bool:
        return not start.made.withdrawn_by

    def link(self, code: str, visitor: Visitor) -> Link:
        start = self.open(code, visitor)
        assert start.saved
        extras = {"label": _("Made by a player"), "made": start.saved.made}
        return Link(start.game, str(start), self.terms(start), start, extras)

    def prepare(self, round: Round) -> None:
        """Under the board's lock, so that no round copies a title while that is being removed."""
        board = MadeBoard.objects.select_for_update().get(start=round.saved_start)
        round.title_code, round.title_values = _title_of(board.title)


KIND = Made()


def _title_of(typed: str) -> Message:
    return Message("made", {"name": typed}) if typed else Message("own_layout")


@transaction.atomic
def publish(maker: Player, game: Game, deal: Deal, byline: Byline) -> MadeBoard:
    """A layout that this player has published before keeps its link, and its title unless the
    byline has another. Raises NoSuchStart.
    """
    Player.objects.locked(maker)
    same = maker.boards.filter(start__game_name=game.name, start__setup=deal.setup)
    if board := same.first():
        offer_again(board)
    else:
        _insist_on_room(maker)
        code = secrets.token_hex(CODE_LENGTH // 2)
        start = saved.keep(saved.unsaved(game, KIND.name, code, _title_of(""), deal))
        board = maker.boards.create(start=start)
    sign(board, byline._replace(title=byline.title or board.title))
    return board


@transaction.atomic
def sign(board: MadeBoard, byline: Byline) -> None:
    """Raises NoSuchStart."""
    _read_again(board)
    if byline.title and board.title_removed:
        raise NoSuchStart(_("The site’s staff have removed this board’s title, so it has none."))
    if byline.title not in ("", board.title) and board.withdrawn_by == WithdrawnBy.STAFF:
        raise NoSuchStart(_("The site’s staff have withdrawn this board."))
    board.shows_name = byline.shows_name
    _save_with_title(board, byline.title)


@transaction.atomic
def remove_title(board: MadeBoard) -> None:
    _read_again(board)
    board.title_removed = True
    _save_with_title(board, "")


def _save_with_title(board: MadeBoard, typed: str) -> None:
    """Its start and its rounds each hold a copy of the title."""
    if typed != board.title:
        board.title, (code, values) = typed, _title_of(typed)
        SavedStart.objects.filter(made=board).update(title_code=code, title_values=values)
        Round.objects.filter(saved_start__made=board).update(title_code=code, title_values=values)
    board.save()


def withdraw(board: MadeBoard) -> None:
    MadeBoard.objects.filter(pk=board.pk, withdrawn_by="").update(withdrawn_by=WithdrawnBy.MAKER)


@transaction.atomic
def offer_again(board: MadeBoard) -> None:
    """For its maker. Raises NoSuchStart."""
    assert board.maker
    maker = Player.objects.locked(board.maker)
    _read_again(board)
    if board.withdrawn_by == WithdrawnBy.STAFF:
        raise NoSuchStart(_("The site’s staff have withdrawn this board."))
    if board.withdrawn_by:
        _insist_on_room(maker)
        board.withdrawn_by = WithdrawnBy.NOBODY
        board.save()


def disown(player_ids: Collection[int]) -> Iterator[None]:
    """Their boards stay, as others may hold the links, but lose their titles and names."""
    for board in MadeBoard.objects.filter(maker__in=player_ids).exclude(title="", shows_name=False):
        sign(board, Byline())
        yield


def _insist_on_room(maker: Player) -> None:
    if maker.boards.filter(withdrawn_by="").count() >= BOARDS_PER_PLAYER:
        cause = _("A player may have %(most)d boards. Withdraw one under “My boards” to make room.")
        raise NoSuchStart(cause % {"most": BOARDS_PER_PLAYER})


def _read_again(board: MadeBoard) -> None:
    board.refresh_from_db(from_queryset=MadeBoard.objects.select_for_update())
