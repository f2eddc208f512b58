"""What the rules, the coach and the starts of Blocks say."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

WORDS = {
    "colours": ngettext_lazy("%(number)d colour", "%(number)d colours", "number"),
    "puzzle": ngettext_lazy(
        "Empty the field in %(count)d", "Empty the field in %(count)d", "count"
    ),
    "not_in": ngettext_lazy(
        "The field cannot be emptied in %(count)d more shot.",
        "The field cannot be emptied in %(count)d more shots.",
        "count",
    ),
    "malformed": _('A move names a wall and a lane from 1 to 10, like "top-3".'),
    "blocked": _("That lane’s entry is blocked."),
    "empty_lane": _("That lane is empty, so there is nothing to stop the block."),
    "over": _("No block can be fired any more."),
    "hint_top": _("Fire the marked block in lane %(lane)s of the top wall."),
    "hint_bottom": _("Fire the marked block in lane %(lane)s of the bottom wall."),
    "hint_left": _("Fire the marked block in lane %(lane)s of the left wall."),
    "hint_right": _("Fire the marked block in lane %(lane)s of the right wall."),
    "empties": _("That empties the field."),
    "empties_in": ngettext_lazy(
        "The field can be emptied in %(count)d shot.",
        "The field can be emptied in %(count)d shots.",
        "count",
    ),
    "pops": _("That blows up a group."),
    "prepares": _("That prepares a group."),
    "block_goes": ngettext_lazy(
        "This block can be blown up in %(count)d shot.",
        "This block can be blown up in %(count)d shots.",
        "count",
    ),
    "blocks_go": ngettext_lazy(
        "These blocks can be blown up in %(count)d shot.",
        "These blocks can be blown up in %(count)d shots.",
        "count",
    ),
    "new_group": ngettext_lazy(
        "A new group can be built and blown up in %(count)d shot.",
        "A new group can be built and blown up in %(count)d shots.",
        "count",
    ),
    "waits": _("Bring up new colours with a shot that stops at this block."),
}
