"""Two friends who send and answer one challenge after another. They retry each step."""

import random
import re
import time
from collections.abc import Callable
from typing import TypeVar

from websockets.exceptions import WebSocketException

from games.marbles.levels.first_steps import STEPS
from games.models import Reply
from tests.support.clients import Visitor

T = TypeVar("T")

LEVEL, SOLUTION = 9002, STEPS[1].solution
PATIENCE_SECONDS = 120
FAILURES = (OSError, WebSocketException, AssertionError, LookupError, TypeError)


class Challengers:
    def __init__(self, urls: list[str], chance: random.Random) -> None:
        self._urls, self._chance = urls, chance
        self._sender, self._friend = Visitor(urls[0]).sign_up(), Visitor(urls[0]).sign_up()
        self.playing = True
        self.answered: list[tuple[str, int]] = []
        """Each link's token, and the round whose result the site said it had sent back."""

    def play(self) -> None:
        while self.playing:
            self._once()
            time.sleep(1)

    def lost(self) -> int:
        sent = Reply.objects.exclude(sent=None).values_list("challenge__token", "round")
        return len(set(self.answered) - set(sent))

    def _once(self) -> None:
        sender, friend = self._sender, self._friend
        round_id = self._insist(lambda: sender.start(level=LEVEL))
        self._insist(lambda: _clear(sender, round_id))
        form = {"challenge": "make", "version": 1}
        share = f"/rounds/{round_id}/share/"
        token = self._insist(lambda: _found(r"/c/([\w-]+)/", sender.post(share, form).text))

        link = f"/c/{token}/"
        form = self._insist(lambda: friend.token_on(link))
        own = int(self._insist(lambda: _found(r"(\d+)", _led_to(friend, f"{link}play/", form))))
        self._insist(lambda: _clear(friend, own))
        result = self._insist(lambda: _found(r'"result" value="(\d+)', friend.get(link).text))
        self._insist(lambda: _led_to(friend, f"{link}answer/", {"result": result}))
        self.answered.append((token, own))

    def _insist(self, step: Callable[[], T]) -> T:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            self._sender.url = self._friend.url = self._chance.choice(self._urls)
            try:
                return step()
            except FAILURES:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.3)


def _clear(visitor: Visitor, round_id: int) -> None:
    with visitor.connect(round_id) as socket:
        if not socket.state["over"]:
            socket.play(SOLUTION)


def _led_to(visitor: Visitor, path: str, form: object) -> str:
    return str(visitor.post(path, form).headers["Location"])


def _found(pattern: str, text: str) -> str:
    return str(re.findall(pattern, text)[0])
