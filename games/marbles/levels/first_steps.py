"""The pack for beginners: small shaped levels that each show one idea, in a teaching order."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from plumbing.types import Text


class Step(NamedTuple):
    title: Text
    tip: Text
    layout: str
    solution: str
    is_shortest: bool = True
    """A test's exhaustive search shows that no clear without rainbows is shorter."""


STEPS = (
    # Pushing chains
    Step(
        pgettext_lazy("level title", "Two Paths"),
        _("Drag a marble by one cell, so that three of a colour stand in a row."),
        "......./......./.RR.R../......./..G.GG./......./.......",
        "b3-right c4-right",
    ),
    Step(
        pgettext_lazy("level title", "Little House"),
        _("A marble pushes all those in front of it. Try the top one."),
        "......./...R.../..RGR../..G.G../......./......./.......",
        "d2-down",
    ),
    Step(
        pgettext_lazy("level title", "The Bench"),
        _("Push the middle marble of a leg upwards. The one behind it stays put."),
        "......./.RBYYR./.R...Y./.B...B./......./......./.......",
        "f3-up b4-right e4-left",
    ),
    Step(
        pgettext_lazy("level title", "The Elbow"),
        _("Some pushes pop nothing. They prepare the next one."),
        "......./.Y...../.G...../.G...../.Y...../.PGYPP./.......",
        "b2-down d6-left d5-up",
    ),
    # Settling
    Step(
        pgettext_lazy("level title", "Three Birds"),
        _("After a pop, the rest settle towards the middle. Start with red."),
        "G.G.B.B/.G...B./......./......./...R.../..R.R../.......",
        "d5-down",
    ),
    Step(
        pgettext_lazy("level title", "Fireworks"),
        _("To settle, marbles first fall or rise to the middle row."),
        ".B.Y.Y./..B.Y../......./B.....R/......./..G.G../.R.R.G.",
        "e2-up c4-right d5-up",
    ),
    Step(
        pgettext_lazy("level title", "The Diamond"),
        _("After falling, marbles slide towards the middle column."),
        "...B.../..B.P../.B...Y./P.....Y/.P...Y./..G.G../...G...",
        "g4-left d3-down d5-up",
    ),
    Step(
        pgettext_lazy("level title", "The Pinwheel"),
        _("Several threes can pop. Look at what would settle next."),
        "......./..YY.../...B.Y./.PP.PR./.R.B.../...BR../.......",
        "d3-down b4-right d5-up",
    ),
    # Freeing the centre
    Step(
        pgettext_lazy("level title", "The Tower"),
        _("After a pop, the centre is freed: its marble goes up if it can."),
        "...Y.../...Y.../......./...Y.../...R.../..R.R../.B.B.B.",
        "d5-down d5-up",
    ),
    Step(
        pgettext_lazy("level title", "The Umbrella"),
        _("If the centre’s marble cannot go up or down, it goes sideways."),
        "......./..PRR../.GRYGG./...P.../...Y.../..PY.../.......",
        "c3-up c4-right d3-down",
    ),
    Step(
        pgettext_lazy("level title", "The Anchor"),
        _("A row of three may run through the centre."),
        "...Y.../..BPG../...G.../...G.../B..Y..R/.P.Y.R./..BPR..",
        "e2-left d3-down c4-down",
    ),
    Step(
        pgettext_lazy("level title", "The Sailing Boat"),
        _("Nothing settles on the centre, so you can push a marble into it."),
        "...P.../...BR../...GRB./...G.../.PGRYB./..YYP../.......",
        "b5-right d3-down c4-right",
    ),
    # Fours and fives
    Step(
        pgettext_lazy("level title", "The Signpost"),
        _("There are four blues. Pop them together, or one is left over."),
        "......./......./......./.BB.BY./...B.../...Y.../...Y...",
        "d5-up e4-left",
    ),
    Step(
        pgettext_lazy("level title", "The Goblet"),
        _("Fill the gap between the greens, and all five pop."),
        "......./......./..P.P../...P.../...G.../.GG.GG./.......",
        "d5-down d3-down",
    ),
    Step(
        pgettext_lazy("level title", "The Gem"),
        _("Two threes that cross pop together, as five."),
        "......./...R.../..BRY../.RR.BB./..YRY../...B.../.......",
        "d2-down d5-up d3-down",
    ),
    Step(
        pgettext_lazy("level title", "The Crown"),
        _("Pop the threes first, and keep the five yellows for last."),
        "......./Y..B..G/P.YBY.R/.PY.RG./.PRBYG./......./.......",
        "a3-right d2-down d5-up b4-right",
    ),
    # Cascades
    Step(
        pgettext_lazy("level title", "The Turtle"),
        _("What settles into a row pops too. That is a cascade."),
        "......./.G.P.P./..GGP../.RR.RB./..YYB../.Y...B./.......",
        "e5-right b4-right d3-down",
    ),
    Step(
        pgettext_lazy("level title", "The Butterfly"),
        _("One quiet push can prepare a long cascade."),
        "..B.R../PY...PY/YYB.BYR/..P.P../.PR.PY./......./.......",
        "b3-right b2-down e4-left",
    ),
    Step(
        pgettext_lazy("level title", "The Fish"),
        _("The longer a cascade, the more each marble scores."),
        "......./..GGP../.PYGP.B/BBG.BGG/.RYRB.R/..YB.../.......",
        "e3-left d3-down d5-up",
    ),
    Step(
        pgettext_lazy("level title", "The Heart"),
        _("One push sets off five pops, one after another. Can you find it?"),
        "......./.GR.YP./YPPRYRP/YY...GG/.BBRYR./..RBP../...P...",
        "d6-up d3-down c4-right",
    ),
    # Counting colours
    Step(
        pgettext_lazy("level title", "The Horseshoe"),
        _("Seven greens go as a three and a four."),
        "......./.G...R./.R...G./.R...Y./.YG.GG./..YGG../.......",
        "d6-up d2-right d5-up d3-down",
    ),
    Step(
        pgettext_lazy("level title", "The Cat"),
        _("Eight yellows go as a three and a five, or as two fours."),
        "......./.G...Y./.GYBRB./.Y.R.R./.YYBYY./..GBY../.......",
        "b4-right b4-right e4-left c4-right",
    ),
    Step(
        pgettext_lazy("level title", "The Castle"),
        _("Count before you pop: never leave one or two of a colour."),
        "......./B.P.Y.P/BPPYBYB/.RB.RB./.YPYPB./.RP.YP./.......",
        "c4-right e2-down d6-up b4-right d3-down",
    ),
    Step(
        pgettext_lazy("level title", "The Big Wheel"),
        _("Count each colour, plan the fours and fives, and take your time."),
        "..PRG../.R.G.B./G.YBB.P/RYY.YGR/R.BGG.P/.R.Y.B./..RBP..",
        "c4-right f4-down b4-right d2-down d5-up d3-down",
        is_shortest=False,
    ),
)
TIPS = {step.layout: step.tip for step in STEPS}
