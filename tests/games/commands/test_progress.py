"""Long commands say how far they have got, but only to a person."""

from io import StringIO

import pytest
from django.core.management import call_command

from tests.support.rounds import marbles_round, play


class Terminal(StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("command", "line"),
    [(["audit"], "Results: 0 of 1"), (["housekeeping", "--idle-days=0"], "Rounds packed: 1.")],
    ids=["audit", "housekeeping"],
)
@pytest.mark.parametrize("stream", [Terminal, StringIO])
def test_progress_shows_on_a_terminal_alone_and_is_wiped(owner, command, line, stream):
    play(round := marbles_round(owner), *round.revision.solution)

    call_command(*command, stdout=StringIO(), stderr=(errors := stream()))

    if stream is Terminal:
        assert line in errors.getvalue()
        assert errors.getvalue().endswith("\r\x1b[K")
    else:
        assert errors.getvalue() == ""
