"""The socket of a round, for its owner and for watchers. docs/protocol.md describes the frames."""

import logging

import orjson
from django.conf import settings
from django.utils.translation import gettext as _

from accounts.sessions.store import session_key_in
from games.engine.rules import Json
from games.live import metrics, onward
from games.live.admission import Ticket
from games.live.clock import steady_ms
from games.live.hints import give_hint
from games.live.live_round import LiveRound, TicketedSocket
from games.live.open_rounds import open_rounds
from games.live.sockets import TOO_MANY, Quota, encode
from games.rounds import limits, usage
from plumbing.refusal import Refusal

REQUESTS = ("move", "ping", "hint", "next")

logger = logging.getLogger(__name__)


class RoundSocket(TicketedSocket):
    round: LiveRound
    _moved = False

    async def admit(self) -> Quota | None:
        route = self.scope["url_route"]["kwargs"]
        if "token" in route:
            self.ticket = Ticket(watch_token=route["token"])
        else:
            self.ticket = Ticket(int(route["id"]), session_key_in(self.scope["cookies"]))
        if not (round := await open_rounds.find(self.ticket)):
            return None
        self.round = round
        if self.ticket.watch_token:
            return Quota(("watchers", self.ticket.watch_token), limits.WATCHERS_PER_ROUND)
        return Quota(("rounds", round.player_id), limits.SOCKETS_PER_PLAYER)

    def join(self) -> None:
        open_rounds.join(self.round, self)
        self._frames, self._excess = limits.frames(), limits.excess_frames()
        ip = (self.scope.get("client") or [""])[0]
        meters = usage.for_moves(self.round.player_id, self.round.of_a_guest, ip)
        self._meters = meters if settings.RATE_LIMITS else []
        self._be_seen(True)

    async def greet(self) -> None:
        await self.deliver(self.round.frame("state"))
        if self.round.head.over:
            await self.round.check_the_deadline()

    def leave(self) -> None:
        open_rounds.leave(self.round, self)

    async def receive(self, text: str | None) -> None:
        frame = _parse(text)
        kind = frame.get("type")
        try:
            if not self._frames.take():
                if not self._excess.take():
                    return await self.dismiss(TOO_MANY)
                raise Refusal("too_fast", _("Slow down a little."))
            if not kind:
                advice = _('Send a JSON object as text, with one of these as "type": %(names)s.')
                raise Refusal("malformed", advice % {"names": ", ".join(REQUESTS)})
            if kind == "ping":
                await self._ping(frame)
            elif self.ticket.watch_token:
                raise Refusal("illegal", _("Watchers cannot play."))
            elif kind == "move":
                await self._move(frame)
            elif kind == "next":
                await self._next()
            else:
                open_rounds.spawn(self._hint(_version(frame), _switch(frame, "nudge", False)))
        except Refusal as refusal:
            await self._refuse(refusal, kind)

    async def _move(self, frame: Json) -> None:
        move, client_id = frame.get("move"), frame.get("id", "")
        if not isinstance(move, str):
            raise Refusal("malformed", _('"move" must be text.'))
        if not _is_id(client_id):
            raise Refusal("malformed", _('"id" must be up to 64 printable ASCII characters.'))
        version = _version(frame)
        self._be_seen(True)
        open_rounds.budgets.check(self._meters)
        await self.round.play(version, move, client_id)
        open_rounds.budgets.count(self._meters)
        if not self._moved:
            self._moved = True
            open_rounds.save_soon(self.round)  # The home page offers this round from now on.

    async def _next(self) -> None:
        open_rounds.budgets.check(self._meters)
        round, solved = await onward.next_after(self.round.id)
        ticket = self.ticket._replace(round_id=round.pk)
        if not (following := await open_rounds.find(ticket)):
            raise onward.no_next_puzzle()
        if not round.is_in_a_race:  # A hall of guests would use up their network's moves.
            open_rounds.budgets.count(self._meters, usage.MOVES_PER_NEW_ROUND)
        open_rounds.leave(self.round, self)
        self.round, self.ticket, self._moved = following, ticket, False
        open_rounds.join(following, self)
        self._be_seen(True)
        about = {"round": round.pk, "title": str(round), "heading": round.title, "solved": solved}
        await self.deliver(following.frame("next", **about))

    async def _ping(self, frame: Json) -> None:
        round = self.round
        self._be_seen(_switch(frame, "visible", True))
        pong = {"version": round.head.version, "active_ms": round.active_ms(), "hints": round.hints}
        await self.deliver(encode({"type": "pong", **pong, "live": round.clock.runs(steady_ms())}))

    async def _hint(self, version: int, nudge: bool) -> None:
        try:
            await self.deliver(encode(await give_hint(self.round, self, version, nudge)))
        except Refusal as refusal:
            await self._refuse(refusal, "hint")
        except Exception:
            logger.exception("A hint failed")
            await self._refuse(Refusal("unavailable", _("The coach has no hint just now.")), "hint")

    def _be_seen(self, visible: bool) -> None:
        """Only the owner's devices run the clock."""
        if visible and not self.ticket.watch_token:
            self.round.clock.show(self, steady_ms())
        else:
            self.round.clock.hide(self, steady_ms())

    async def _refuse(self, refusal: Refusal, request: str | None) -> None:
        metrics.REFUSALS.labels(refusal.code).inc()
        keys = {"code": refusal.code, "message": str(refusal), "request": request}
        await self.deliver(self.round.frame("refused", **keys, **refusal.details))


def _parse(text: str | None) -> Json:
    """Returns an empty request for a frame that is not a JSON object."""
    try:
        frame = orjson.loads(text or "")
    except orjson.JSONDecodeError:
        return {}
    return frame if isinstance(frame, dict) and frame.get("type") in REQUESTS else {}


def _version(frame: Json) -> int:
    if type(version := frame.get("version")) is not int or version < 0:
        raise Refusal("malformed", _('"version" must be a whole number.'))
    return version


def _switch(frame: Json, key: str, default: bool) -> bool:
    if not isinstance(value := frame.get(key, default), bool):
        raise Refusal("malformed", _('"%(key)s" must be true or false.') % {"key": key})
    return value


def _is_id(value: object) -> bool:
    return isinstance(value, str) and len(value) <= 64 and value.isascii() and value.isprintable()
