from django.utils.translation import gettext_lazy as _

from games.engine.rules import Json
from games.lessons.steps import Lesson, Step
from games.marbles.rules.board import COLOURS
from games.marbles.solver.difficulty import debt


def _board(rows: str) -> Json:
    return {"board": rows, "total": sum(map(rows.count, COLOURS))}


STEPS = [
    Step(
        title=_("Shift"),
        task=_("Drag the green marble to the right. Or select it, then use an arrow."),
        move="b2-right",
        moral=_(
            "A marble moves one cell and pushes the whole chain ahead of it, if there is a gap at"
            " the end."
        ),
        position={
            "rainbows": 2,
            **_board("""
                .......
                .GBR...
                .....R.
                ....R..
                .......
                .......
                .......
            """),
        },
    ),
    Step(
        title=_("Three in a row"),
        task=_("Now shift one red marble, so that three reds stand in a column."),
        move="f3-left",
        goal="popped",
        moral=_("Three or more in a line pop. After each pop, the rest settle towards the middle."),
        position=_board("""
            .......
            ..GBR..
            .....R.
            ....R..
            .......
            .......
            .......
        """),
    ),
    Step(
        title=_("Cascades"),
        task=_("Line up the three yellows, and watch the blue ones."),
        move="d2-down",
        goal="popped",
        moral=_(
            "Settling can make new matches. The longer a cascade runs, the more each marble scores."
        ),
        position=_board("""
            .......
            .B.Y...
            .YY....
            B.B....
            ....G..
            .......
            .......
        """),
    ),
    Step(
        title=_("Rainbows"),
        task=_(
            "Pick up a rainbow from beside the arrows, and put it between the reds and the blues."
        ),
        move="d5-rainbow",
        moral=_(
            "A rainbow is every colour at once. You get two for each level, and a medal for "
            "keeping both."
        ),
        position=_board("""
            .......
            .......
            .......
            .......
            .RR.BB.
            .......
            .......
        """),
    ),
    Step(
        title=_("Leave none behind"),
        task=_(
            "Five purples and no rainbow: popping three would strand two. Pop all five at once."
        ),
        move="d2-down",
        moral=_("That is the whole puzzle: count each colour, and clear every marble."),
        position={
            "rainbows": 0,
            **_board("""
                .......
                ...P...
                .PP.PP.
                .......
                .......
                .......
                .......
            """),
        },
    ),
]

_FOURS = [
    Step(
        title=_("Leave a hole"),
        task=_(
            "Four reds: popping three now would strand one. First bring the fourth beside the hole."
        ),
        move="f3-left",
        moral=_("No three touch, so nothing pops yet. There is no hurry in this game."),
        position={
            "rainbows": 0,
            **_board("""
                .......
                ...R...
                .RR..R.
                .......
                .......
                .......
                .......
            """),
        },
    ),
    Step(
        title=_("Fill it last"),
        task=_("Now drop the red from above into the hole."),
        move="d2-down",
        moral=_("A four is two, a hole and one, with the hole filled from the side."),
        position=_board("""
            .......
            ...R...
            .RR.R..
            .......
            .......
            .......
            .......
        """),
    ),
    Step(
        title=_("Corners count"),
        task=_("Five blues, and one hole that finishes two lines. Fill it."),
        move="e3-left",
        moral=_("Lines that share a marble pop together, so a corner or a T takes five."),
        position=_board("""
            ...B...
            ...B...
            .BB.B..
            .......
            .......
            .......
            .......
        """),
    ),
    Step(
        title=_("Count first"),
        task=_("Seven yellows are a three and a four. Take the four while it is on offer."),
        move="d6-up",
        moral=_(
            "9 or 12 of a colour go in threes. 10 needs a four, and 8 or 11 a five or two fours."
        ),
        position=_board("""
            Y.....Y
            .......
            .......
            .......
            .YY.Y..
            ...Y...
            ......Y
        """),
    ),
]

SEQUELS = [
    Lesson(
        _FOURS,
        topic="fours",
        invitation=_("Learn to pop four or five"),
        is_due=lambda position: debt(position.board) > 0,
    )
]
