"""Seeded sequences of frames, good and spoilt, against a real server."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from games.models import Result, Round
from games.rounds.verify import verified_entries

pytestmark = pytest.mark.once

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12)
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
WORDS = st.sampled_from(
    ["undo", "redo", "end", "resume", "start", "", "h8-up", "top-0", "d4-rainbow"]
)
IDS = st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=64)
REFUSALS = ("malformed", "illegal", "stale")


@st.composite
def frames(draw, version, legal):
    """A frame for this position, and whether it must be played. Most are one slip from good."""
    # Hypothesis must draw the same way each time, though each round has a seed of its own.
    choice, word = draw(st.integers(0, 999)), draw(st.none() | WORDS)
    move = legal[choice % len(legal)] if legal and word is None else word or ""
    frame = {"type": "move", "version": version, "move": move, "id": draw(IDS)}
    slip = draw(st.sampled_from(["none", "none", "value", "key", "version", "text", "bytes"]))
    key = draw(st.sampled_from(["type", "version", "move", "id"]))
    if slip == "value":
        frame[key] = draw(VALUES | st.just("ping"))
    elif slip == "key":
        del frame[key]
    elif slip == "version":
        frame["version"] = draw(
            st.sampled_from([version - 1, version + 1, 2**31, 2**64, 1.0 * version])
        )
    text = json.dumps(frame)
    if slip == "text":
        start = draw(st.integers(0, 999)) % len(text)
        text = text[:start] + draw(st.text(max_size=3)) + text[start + draw(st.integers(0, 3)) :]
    return text.encode() if slip == "bytes" else text, slip == "none" and move in legal


def without_clock(state):
    return state | {"active_ms": 0}


@pytest.mark.parametrize("game", ["marbles", "blocks"])
def test_a_frame_is_played_as_sent_or_changes_nothing(visitor, game):
    answers = set()

    @settings(max_examples=10, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def holds(data):
        round = Round.objects.get(pk=visitor.start(game))
        turns = []
        with visitor.connect(round.pk) as socket:
            for _ in range(30):
                version, state = socket.version, socket.state
                text, is_good = data.draw(frames(version, state["legal"]))
                socket.connection.send(text)
                answer = socket.receive()
                answers.add(answer.get("code", answer["type"]))

                if answer["type"] == "turn":
                    sent = json.loads(text)
                    assert isinstance(text, str)
                    assert (type(sent["version"]), sent["version"]) == (int, version)
                    assert sent["move"] in (*state["legal"], "undo", "redo", "end", "resume")
                    assert (answer["version"], answer["id"]) == (version + 1, sent.get("id", ""))
                    turns.append((sent["move"], answer["id"], answer["state"]["over"]))
                else:
                    assert not is_good
                    assert answer["type"] == "pong" or (
                        answer["code"] in REFUSALS and answer["message"]
                    )
                    assert answer["version"] == version
                    assert without_clock(socket.state) == without_clock(state)

        _, *stored = verified_entries(round)
        assert [(entry.text, entry.client_id, bool(entry.over)) for entry in stored] == turns
        finishes = {entry.version for entry in stored if entry.over}
        assert {result.version for result in Result.objects.filter(round=round)} == finishes

    holds()
    assert answers >= {"turn", *REFUSALS}
