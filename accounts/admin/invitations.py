from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IS_POPUP_VAR
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.models import Invitation
from plumbing.stale_forms import ChangesForm, SavesChanges

_EDITED = ("title", "expires_at", "uses")


class InvitationAdmin(SavesChanges):
    form = ChangesForm
    list_display = ["title", "is_open", "used", "uses", "expires_at"]
    list_display_links = ["title"]
    ordering = ["-expires_at"]
    fields = _EDITED

    @admin.display(description=_("can be used"), boolean=True)
    def is_open(self, invitation: Any) -> bool:
        return bool(invitation.can_be_used)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        is_open = Exists(Invitation.objects.open().filter(pk=OuterRef("pk")))
        return Invitation.objects.annotate(can_be_used=is_open)

    def get_fields(self, request: HttpRequest, obj: Invitation | None = None) -> Any:
        return [*_EDITED, *self.get_readonly_fields(request, obj)]

    def get_readonly_fields(self, request: HttpRequest, obj: Invitation | None = None) -> Any:
        return ["used"] if obj else []

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_view_permission(request, obj) or self.has_add_permission(request)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Filtering on the token would let staff guess it one character at a time."""
        return False

    def render_change_form(self, request: HttpRequest, context: Any, **options: Any) -> Any:  # type: ignore[override]
        """Whoever has the link can make accounts, so it is shown only to those who may invite."""
        if (invitation := options.get("obj")) and self.has_add_permission(request):
            path = reverse("account_invitation", args=[invitation.token])
            context["link"] = request.build_absolute_uri(path)
        return super().render_change_form(request, context, **options)

    def response_add(self, request: HttpRequest, obj: Invitation, *args: Any) -> HttpResponse:
        """Redirects to the invitation's own page, which shows its link."""
        if not request.POST.keys() & {"_addanother", IS_POPUP_VAR}:
            request.POST = request.POST.copy()  # type: ignore[assignment]
            request.POST["_continue"] = "1"  # type: ignore[misc]
        return super().response_add(request, obj, *args)

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        """Never saves `used`, which a sign-up may be increasing at this moment."""
        obj.save(update_fields=_EDITED if change else None)
