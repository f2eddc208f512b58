from django.utils.translation import gettext_lazy as _

from games.blocks.game import GAME
from games.blocks.rules import COLOUR_COUNTS
from games.starts.pickers.choices import Choices, starts_from


class Colours(Choices):
    field = "colours"
    numbers = COLOUR_COUNTS
    label = _("Colours")
    unit = _("colours")
    heading = _("Choose your colours")
    refusal = _("Choose %(first)d to %(last)d colours.")


STARTS = starts_from(Colours(GAME), daily_moves=60)
