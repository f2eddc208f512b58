"""Properties of the Blocks engine over whole games, checked on the text that clients see."""

from collections import Counter
from random import Random

import pytest

from games.blocks.rules import COLOUR_COUNTS, blocks, chance
from games.engine.rules import IllegalMove
from tests.support.positions import careless_blocks

WALLS = {"top": "v", "bottom": "^", "left": ">", "right": "<"}
LANES = [f"{wall}-{number}" for wall in WALLS for number in range(1, 11)]
WAYS = {"v": (0, 1), "^": (0, -1), ">": (1, 0), "<": (-1, 0)}


@pytest.fixture(scope="module")
def turns():
    hand = Random(2)
    counts = [*COLOUR_COUNTS, *[5] * 12]
    return [step for n, c in enumerate(counts) for step in careless_blocks(hand, c, f"seed {n}")]


def grid(text):
    rows = enumerate(text.split("/"))
    return {(x, y): symbol for y, row in rows for x, symbol in enumerate(row) if symbol != "."}


def place(name):
    return ord(name[0]) - ord("a"), int(name[1:]) - 1


def groups(field):
    found, left = [], set(field)
    while left:
        group = [left.pop()]
        for x, y in group:
            for near in {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & left:
                if field[near] == field[x, y]:
                    left.remove(near)
                    group.append(near)
        found.append(sorted(group))
    return sorted(group for group in found if len(group) >= 3)


class Screen:
    """What a client holds, and what it does with each event."""

    def __init__(self, position):
        view = blocks.view(position)
        self.field, self.arrows = grid(view["field"]), grid(view["arrows"])
        stacks = "/".join(view["walls"][wall] for wall in WALLS).split("/")
        self.stacks = dict(zip(LANES, stacks, strict=True))
        self.next, self.level = view["next"], view["level"]

    def fired(self, lane, cell, next):
        self.field[place(cell)] = self.stacks[lane][0]
        self.arrows[place(cell)] = WALLS[lane.split("-")[0]]
        self.stacks[lane], self.next = self.stacks[lane][1:] + self.next, next

    def popped(self, groups_gone, points):
        assert sorted(sorted(map(place, group)) for group in groups_gone) == groups(self.field)
        assert points == [3 * (len(group) - 2) for group in groups_gone]
        for cell in (place(name) for group in groups_gone for name in group):
            del self.field[cell]
            self.arrows.pop(cell, None)

    def slid(self, steps):
        for source, target in steps:
            colour, arrow = self.field.pop(place(source)), self.arrows.pop(place(source))
            if target in self.stacks:
                self.stacks[target] = colour + self.stacks[target][:2]
            else:
                assert place(target) not in self.field
                self.field[place(target)], self.arrows[place(target)] = colour, arrow

    def cleared(self, level, points):
        assert (self.field, level, points) == ({}, self.level, 100 * self.level)

    def dealt(self, level, field):
        self.level, self.field = level, grid(field)


def test_the_games_played_here_reach_new_levels_and_the_end(turns):
    assert any(turn.position.level > 1 for _, _, turn in turns)
    assert any(blocks.over(turn.position) for _, _, turn in turns)


def test_every_wall_stays_three_deep(turns):
    for before, _, turn in turns:
        stacks = Screen(turn.position).stacks.values()

        assert {len(stack) for stack in stacks} == {3}
        assert set("".join(stacks)) <= set("0123456789"[: before.colours])


def test_at_rest_no_group_stands_and_no_arrowed_block_can_move(turns):
    for screen in (Screen(turn.position) for _, _, turn in turns):
        assert not groups(screen.field)
        for (x, y), arrow in screen.arrows.items():
            assert (x + WAYS[arrow][0], y + WAYS[arrow][1]) in screen.field


def test_the_events_reproduce_the_position(turns):
    for before, _, turn in turns:
        screen = Screen(before)
        for kind, *details in (event.values() for event in turn.events):
            getattr(screen, kind)(*details)

        assert vars(screen) == vars(Screen(turn.position))


def test_legal_is_exactly_what_the_engine_accepts(turns):
    for _, _, turn in turns[::20]:
        legal = blocks.view(turn.position)["legal"]
        for lane in LANES:
            if lane in legal:
                assert blocks.play(turn.position, lane).events
            else:
                with pytest.raises(IllegalMove):
                    blocks.play(turn.position, lane)


@pytest.mark.parametrize("colours", COLOUR_COUNTS)
@pytest.mark.parametrize("seed", ["one", "two"])
def test_each_deal_adds_a_block_until_64_holds_no_group_and_leaves_a_shot(colours, seed):
    start, previous = blocks.start(str(colours), seed), Counter("0123456789"[:colours])
    for level in range(1, 71):
        position = start._replace(field=chance.deal(seed, colours, level))
        field = Screen(position).field

        assert len(field) == min(colours + level - 1, 64)
        assert previous <= (previous := Counter(field.values()))
        assert all(1 <= x <= 8 and 1 <= y <= 8 for x, y in field)
        assert not groups(field)
        assert blocks.legal(position)


def test_the_same_seed_and_moves_give_the_same_game_through_storage():
    position = blocks.start("5", "same")
    for _, move, turn in careless_blocks(Random(3), 5, "same"):
        position = blocks.play(blocks.load(blocks.dump(position), "same"), move).position

        assert position == turn.position


def test_refills_depend_on_the_seed_and_never_on_the_shots_chosen():
    def refills(hand, seed):
        return [turn.position.next for _, _, turn in careless_blocks(Random(hand), 5, seed, 20)]

    assert refills(1, "a") == refills(2, "a") != refills(1, "b")


def test_a_seed_means_the_same_in_every_version_of_python():
    position = blocks.start("5", "pinned")

    assert position.field.decode()[33:76] == "...4..0.../........../.....3..../....21...."
    assert position.walls.decode()[:15] == "413/433/400/130"


def test_neither_the_view_nor_the_stored_form_holds_the_seed():
    position = blocks.start("5", "hidden")

    assert "hidden" not in f"{blocks.view(position)} {blocks.dump(position)}"
