from typing import Any

from allauth.account.admin import EmailAddressAdmin
from allauth.account.models import EmailAddress
from django.db.models import CharField, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.http import HttpRequest

from accounts.admin.authority import covers
from accounts.models import Player
from plumbing.stale_forms import ChangesForm, SavesChanges


class AddressAdmin(SavesChanges, EmailAddressAdmin):  # type: ignore[misc]
    """Only superusers may verify an email address, since it can reset the player's password."""

    form = ChangesForm

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request) and (
            not obj or covers(request.user, obj.user)
        )

    def get_actions(self, request: HttpRequest) -> Any:
        """allauth's own action checks no permission."""
        actions = super().get_actions(request)
        if not self.has_change_permission(request):
            actions.pop("make_verified", None)
        return actions

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        _copy_addresses_to([obj.user_id, form.initial.get("user")])

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, EmailAddress.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        players = list(queryset.values_list("user", flat=True))
        queryset.delete()
        _copy_addresses_to(players)


def _copy_addresses_to(players: list[int | None]) -> None:
    """allauth keeps a copy on the player, from which it would restore a removed email address."""
    own = EmailAddress.objects.filter(user=OuterRef("pk")).order_by("-primary").values("email")
    Player.objects.filter(pk__in=players).update(
        email=Coalesce(Subquery(own[:1]), Value(""), output_field=CharField())
    )
