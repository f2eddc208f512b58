from django.utils.translation import gettext_lazy as _
from games.tiles.game import GAME

from games.starts.pickers.choices import Choices, starts_from


class Sizes(Choices):
    field = "size"
    numbers = range(4, 7)
    label = _("Size")
    unit = _("tiles")
    heading = _("Choose a size")
    refusal = _("Choose %(first)d to %(last)d tiles.")


STARTS = starts_from(Sizes(GAME))
