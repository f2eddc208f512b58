"""The English titles of format 1 become codes, and read as they did."""

from importlib import import_module

import pytest

from games.models import Round

coded = import_module("games.migrations.0004_starts_and_titles").coded


@pytest.mark.parametrize(
    ("game", "purpose", "title", "code"),
    [
        ("marbles", "play", "Level 12: Level 3: 100% “mine”", "level"),
        ("marbles", "test", "Test play of Level 50: Draft", "test_play"),
        ("blocks", "play", "10 colours", "colours"),
        ("blocks", "competition", "Blocks race", "race"),
        ("marbles", "competition", "Daily Marbles, 1 January 2027", "daily"),
        ("marbles", "competition", "Daily Marbles, 31 February 2027", "typed"),
        ("marbles", "competition", "Level 1: 5 colours", "typed"),
    ],
)
def test_a_title_reads_as_it_did(game, purpose, title, code):
    found, values = coded({"game_name": game, "purpose": purpose, "title": title})

    assert found == code
    assert Round(game_name=game, title_code=found, title_values=values).title == title
