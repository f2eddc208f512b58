from django.utils.translation import gettext_lazy as _

from games.lessons import Step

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
            "board": """
                .......
                .GBR...
                .....R.
                ....R..
                .......
                .......
                .......
            """,
        },
    ),
    Step(
        title=_("Three in a row"),
        task=_("Now shift one red marble, so that three reds stand in a column."),
        move="f3-left",
        goal="popped",
        moral=_("Three or more in a line pop. After each pop, the rest settle towards the middle."),
        position={
            "board": """
                .......
                ..GBR..
                .....R.
                ....R..
                .......
                .......
                .......
            """,
        },
    ),
    Step(
        title=_("Cascades"),
        task=_("Line up the three yellows, and watch the blue ones."),
        move="d2-down",
        goal="popped",
        moral=_(
            "Settling can make new matches. The longer a cascade runs, the more each marble scores."
        ),
        position={
            "board": """
                .......
                .B.Y...
                .YY....
                B.B....
                ....G..
                .......
                .......
            """,
        },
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
        position={
            "board": """
                .......
                .......
                .......
                .......
                .RR.BB.
                .......
                .......
            """,
        },
    ),
    Step(
        title=_("Leave none behind"),
        task=_(
            "Five purples and no rainbow: popping three would strand two. Pop all five at once."
        ),
        move="d2-down",
        moral=_("That is the whole puzzle: count each colour, and clear all 48 marbles."),
        position={
            "rainbows": 0,
            "board": """
                .......
                ...P...
                .PP.PP.
                .......
                .......
                .......
                .......
            """,
        },
    ),
]
