from django.utils.translation import gettext_lazy as _

from games.blocks.rules import COLOUR_COUNTS
from games.starts.pickers.choices import Choices


class Starts(Choices):
    field = "colours"
    numbers = COLOUR_COUNTS
    label = _("Colours")
    unit = _("colours")
    heading = _("Choose your colours")
    home_heading = _("%(game)s: choose your colours")
    refusal = _("Choose %(first)d to %(last)d colours.")
    daily_moves = 60
