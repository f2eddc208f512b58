from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

WORDS = {
    "size": ngettext_lazy("%(number)d tile", "%(number)d tiles", "number"),
    "malformed": _('A move looks like "flip-0".'),
    "dark": _("Tile %(tile)s is dark."),
    "hint": _("Flip tile %(tile)s."),
}
