"""From one entry of a round's log to the next: a move, undo, redo, end or resume. No I/O."""

from typing import Any, NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.engine.game import Game, Rules
from games.engine.rules import BadMove, Engine, IllegalMove, Json
from games.models import ClosedBy, Round
from games.rounds import limits
from games.rounds.entry import END, REDO, RESUME, START, UNDO, Entry, now_ms, to_ms
from plumbing.refusal import Refusal


class Request(NamedTuple):
    """A move as it arrives."""

    text: str
    client_id: str
    at_ms: int
    active_ms: int


def is_full(version: int) -> bool:
    return version >= limits.MOVES_PER_ROUND


class Referee(NamedTuple):
    """All that is fixed about one round: its game, its rules, its seed and its terms."""

    game: Game
    engine: Engine[Any]
    rules: Rules | None
    """None if this site lacks the round's version, which can then be shown but not played."""
    seed: str
    undo_allowed: bool
    deadline_ms: int | None = None
    move_limit: int | None = None
    is_puzzle: bool = False
    closed_by: str = ClosedBy.TIME
    par: Json | None = None

    @classmethod
    def of(cls, round: Round) -> "Referee":
        game, rules = round.game, round.rules
        deadline = to_ms(round.deadline) if round.deadline else None
        terms = (round.undo_allowed, deadline, round.move_limit, round.is_puzzle, round.closed_by)
        return cls(game, (rules or game).engine, rules, round.seed, *terms)

    @classmethod
    def with_par(cls, round: Round) -> "Referee":
        """For a state that a player gets. It reads the round's start too."""
        return cls.of(round)._replace(par=par._asdict() if (par := round.par) else None)

    @classmethod
    def of_rules(cls, game: Game, version: int, seed: str, undo_allowed: bool) -> "Referee":
        rules = game.rules_of(version)
        return cls(game, (rules or game).engine, rules, seed, undo_allowed)

    def in_hindsight(self) -> "Referee":
        """A referee for replaying stored moves.

        It ignores the deadline, which may have moved since.
        """
        return self._replace(deadline_ms=None)

    def position(self, entry: Entry) -> Any:
        return self.engine.load(entry.position, self.seed)

    def is_late(self, at_ms: int) -> bool:
        return self.deadline_ms is not None and at_ms > self.deadline_ms

    def rules_to_play(self) -> Rules:
        if not self.rules:
            raise Refusal("illegal", _("This site no longer has the rules of this round."))
        return self.rules

    def first_position(self, setup: str, stored: str = "") -> Any:
        """The `stored` position if there is one, and otherwise the one that `setup` gives."""
        engine, seed = self.engine, self.seed
        return engine.load(stored, seed) if stored else engine.start(setup, seed)

    def opening(self, round_id: int, setup: str, stored: str = "") -> Entry:
        return self.first_entry(round_id, self.first_position(setup, stored))

    def first_entry(self, round_id: int, position: Any) -> Entry:
        engine = self.engine
        return Entry(
            round_id=round_id,
            version=0,
            text=START,
            client_id="",
            position=engine.dump(position),
            reached_by="",
            undo_to=0,
            undo_depth=0,
            redo_to=0,
            redo_depth=0,
            over=engine.over(position),
            progress=engine.progress(position),
            score=0,
            moves=0,
            undos=0,
            spent=0,
            active_ms=0,
            at_ms=now_ms(),
        )

    def follow(
        self, head: Entry, request: Request, earlier: Entry | None = None
    ) -> tuple[Entry, list[Json]]:
        """The next entry and its events. `earlier` is the entry that `head.recalls`."""
        self.rules_to_play()
        if self.is_late(request.at_ms):
            raise Refusal("illegal", str(ClosedBy(self.closed_by).label))
        if is_full(head.version):
            most = limits.MOVES_PER_ROUND
            cause = ngettext(
                "A round ends after %(most)s move.", "A round ends after %(most)s moves.", most
            )
            raise Refusal("illegal", cause % {"most": intcomma(most)})
        if request.text == UNDO:
            entry, events = self._undo(head, earlier)
        elif request.text == RESUME:
            if head.text != END:
                raise Refusal("illegal", _("Only a round that was ended early can be resumed."))
            entry, events = head._replace(over=False), [{"kind": "resumed"}]
        elif head.over:
            raise Refusal("illegal", _("The round is over."))
        elif request.text == END:
            entry, events = head._replace(over=True), [{"kind": "ended"}]
        elif request.text == REDO:
            entry, events = self._redo(head, earlier)
        else:
            entry, events = self._move(head, request.text)
        if is_full(head.version + 1):
            entry = entry._replace(over=True, undo_depth=0, redo_depth=0)
        text, client_id, at_ms, active_ms = request
        entry = entry._replace(
            version=head.version + 1,
            text=text,
            client_id=client_id,
            active_ms=active_ms,
            at_ms=at_ms,
        )
        return entry, events

    def _move(self, head: Entry, move: str) -> tuple[Entry, list[Json]]:
        engine = self.engine
        try:
            turn = engine.play(self.position(head), move)
        except BadMove as error:
            cause = self.game.say(error.message)
            raise Refusal(
                "illegal" if isinstance(error, IllegalMove) else "malformed", cause
            ) from None
        entry = head._replace(
            position=engine.dump(turn.position),
            reached_by=move,
            undo_to=head.version,
            undo_depth=min(head.undo_depth + 1, limits.UNDO_DEPTH) if self.undo_allowed else 0,
            redo_to=0,
            redo_depth=0,
            over=engine.over(turn.position) or head.moves + 1 == self.move_limit,
            progress=engine.progress(turn.position),
            score=head.score + turn.points,
            moves=head.moves + 1,
            spent=head.spent + turn.spent,
        )
        return entry, turn.events

    def _undo(self, head: Entry, earlier: Entry | None) -> tuple[Entry, list[Json]]:
        if not self.undo_allowed:
            raise Refusal("illegal", _("Undo is off in this round."))
        if not head.undo_depth or earlier is None:
            raise Refusal("illegal", _("There is no move to take back."))
        entry = earlier._replace(
            undo_depth=head.undo_depth - 1,
            redo_to=head.version,
            redo_depth=head.redo_depth + 1,
            undos=head.undos + 1,
            spent=head.spent,
        )
        taken_back = self.engine.play(self.position(earlier), head.reached_by)
        return entry, [{"kind": "undone", "events": taken_back.events}]

    def _redo(self, head: Entry, undone: Entry | None) -> tuple[Entry, list[Json]]:
        """Rule M15. After a redo, the moves that were undone before it can still be redone."""
        if not head.redo_depth or undone is None:
            raise Refusal("illegal", _("There is no move to play again."))
        entry, events = self._move(head, undone.reached_by)
        return entry._replace(redo_to=undone.redo_to, redo_depth=undone.redo_depth), events

    def ending(self, entry: Entry) -> str:
        """What ended the round at `entry`: "rules", "moves", "player", "limit" or "time"."""
        if self.engine.over(self.position(entry)):
            return "rules"
        if entry.moves == self.move_limit:
            return "moves"
        return "limit" if is_full(entry.version) else "player" if entry.over else "time"

    def state(self, entry: Entry, hints: int | None, active_ms: int, at_ms: int) -> Json:
        """What a player may see of the round at `entry`. Every page and frame goes through here."""
        late = self.is_late(at_ms)
        state = self.engine.view(self.position(entry))
        state["score"] = entry.score
        state["moves"] = entry.moves
        state["undos"] = entry.undos
        state["undo_depth"] = 0 if late else entry.undo_depth
        state["redo_depth"] = 0 if entry.over or late else entry.redo_depth
        state["hints"] = hints
        state["active_ms"] = entry.time_given(active_ms)
        state["over"] = entry.over or late
        if state["over"]:
            state["legal"] = []
        if self.move_limit:
            state["target" if self.is_puzzle else "move_limit"] = self.move_limit
        if entry.over and self.is_puzzle and self.game.puzzles:
            state["won"] = self.game.puzzles.is_solved(self.position(entry))
        if self.par:
            state["par"] = self.par
        if self.game.spent_key:
            state[self.game.spent_key] = entry.spent
        return state
