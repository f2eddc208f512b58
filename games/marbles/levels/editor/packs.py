"""Packs. A level's own page says which one it is in."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from games.marbles.levels.publishing import GAME, levels, packs, retire
from games.models import Pack
from plumbing.stale_forms import ChangesForm, SavesChanges


class PackForm(ChangesForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.game_name = GAME

    def clean(self) -> dict[str, Any] | None:
        """Django checks no constraint that has a field which is not in the form."""
        data = super().clean()
        if packs().filter(name=self.cleaned_data.get("name")).exclude(pk=self.instance.pk).exists():
            self.add_error("name", self.instance.unique_error_message(Pack, ["name"]))
        return data


class PackAdmin(SavesChanges):
    form = PackForm
    fields = ["name", "order"]
    list_display = ["title", "order", "its_levels"]
    ordering = list(Pack._meta.ordering or ())
    view_on_site = False
    actions = ["retire", "offer_again"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Pack]:
        return packs().annotate(size=Count("levels"))

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"order": last.order + 1 if (last := packs().last()) else 1}

    @admin.display(description=_("Name"), ordering="name")
    def title(self, pack: Pack) -> str:
        return str(pack)

    @admin.display(description=_("Levels"), ordering="size")
    def its_levels(self, pack: Any) -> str:
        count = ngettext("%(count)d level", "%(count)d levels", pack.size) % {"count": pack.size}
        return format_html(
            '<a href="{}">{}</a> · <a href="{}">{}</a>',
            reverse("admin:games_level_changelist", query={"pack__id__exact": pack.pk}),
            count,
            reverse("admin:games_level_add", query={"pack": pack.pk}),
            gettext("Add a level"),
        )

    def has_retire_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("games.change_level")

    @admin.action(description=_("Retire the levels of selected packs"), permissions=["retire"])
    def retire(self, request: HttpRequest, chosen: QuerySet[Pack]) -> None:
        count = self._retire(request, chosen, True)
        self.message_user(request, _("Levels retired: %(count)d.") % {"count": count})

    @admin.action(description=_("Offer the levels of selected packs again"), permissions=["retire"])
    def offer_again(self, request: HttpRequest, chosen: QuerySet[Pack]) -> None:
        count = self._retire(request, chosen, False)
        self.message_user(request, _("Levels on offer again: %(count)d.") % {"count": count})

    def _retire(self, request: HttpRequest, chosen: QuerySet[Pack], retired: bool) -> int:
        for pack in chosen:
            self.log_change(request, pack, [{"changed": {"fields": ["retired"]}}])
        return retire(levels().filter(pack__in=[pack.pk for pack in chosen]), retired)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every level, and blame the admin's permissions."""
        kept = [f"{pack}. {cause}" for pack in objs if (cause := _why_kept(pack))]
        return [*map(str, objs)], {self.opts.verbose_name_plural: len(objs)}, set(), kept


def _why_kept(pack: Pack) -> str:
    """Empty if it may be deleted."""
    if pack.is_first:
        return gettext("The first pack comes with the game.")
    return gettext("Move its levels to another pack first.") if pack.levels.exists() else ""
