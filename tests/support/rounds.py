"""Rounds made straight in the database, by the code that the server uses."""

from accounts.models import Player
from games import titles
from games.blocks.game import GAME as BLOCKS
from games.live import writer
from games.marbles.game import GAME as MARBLES
from games.rounds import log
from games.rounds.entry import now_ms
from games.rounds.referee import Referee, Request
from games.starts.base import Start
from games.starts.by_game import starts_of
from games.starts.opening import ORDINARY, start_round
from tests.support.clients import PASSWORD, new_name


def new_player(name=None, **fields):
    return Player.objects.create_user(name or new_name(), password=PASSWORD, **fields)


def marbles_round(player, level=1, board=None, terms=ORDINARY):
    """On a published level, or on any `board`."""
    start = (
        Start(MARBLES, board, titles.typed("Practice"))
        if board
        else starts_of(MARBLES).picker.open(str(level))
    )
    return start_round(player, start, terms)


def blocks_round(player, colours=5, seed="", terms=ORDINARY, **position):
    """`position` replaces keys of the opening position's view, such as `field`."""
    round = start_round(player, starts_of(BLOCKS).picker.open(str(colours)), terms, seed)
    if position:
        engine = BLOCKS.engine
        changed = engine.read(state_of(round) | position)
        round.log.update(position=engine.dump(changed), progress=engine.progress(changed))
    return round


def state_of(round):
    head = log.head(round)
    return Referee.with_par(round).state(head, round.hints, head.active_ms, now_ms())


def play(round, *moves, at_ms=None):
    """The last entry. The moves may include "undo", "redo" and "end"."""
    head, referee = log.head(round), Referee.of(round)
    for move in moves:
        [earlier] = log.read([(round.pk, head.recalls(move) or 0)])
        request = Request(move, "", at_ms or now_ms(), head.active_ms + 1000)
        head, _ = referee.follow(head, request, earlier)
        assert writer.append([head]) == [True]
    return head


def begun(round):
    """With one move made."""
    play(round, state_of(round)["legal"][0])
    return round
