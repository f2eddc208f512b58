from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import flatten_fieldsets
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts import names
from accounts.admin.authority import GrantingAdmin, GrantingForm, covers
from accounts.data.deletion import delete_player
from accounts.models import Player
from accounts.sessions import devices

_OF_GUESTS = ("is_active", "date_joined", "shown")


class PlayerForm(GrantingForm, UserChangeForm):  # type: ignore[type-arg]
    pass


class PlayerAdmin(GrantingAdmin, UserAdmin):  # type: ignore[type-arg]
    form = PlayerForm
    list_display = ["name", "is_active", "is_staff", "date_joined", "last_login"]
    list_filter = ["is_guest", "is_active", "is_staff"]
    search_fields = ["name_key", "email"]
    ordering = ["is_guest", "name_key"]
    actions = ["sign_out"]
    readonly_fields = ["email", "date_joined", "last_login"]
    fieldsets = [
        (None, {"fields": ["username", "password", "email", "date_joined", "last_login"]}),
        (
            "Permissions",
            {"fields": ["is_active", "is_staff", "is_superuser", "groups", "user_permissions"]},
        ),
    ]

    @admin.display(ordering="name_key")
    def name(self, player: Player) -> str:
        return str(player)

    @admin.action(description="Sign selected players out everywhere", permissions=["change"])
    def sign_out(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        if not all(covers(request.user, player) for player in players):
            refusal = "Nobody was signed out, as you chose someone who may do more than you."
            self.message_user(request, refusal, "error")
            return
        for player in players.filter(is_guest=False):  # A guest could never come back.
            devices.sign_out(player)
        self.message_user(request, "Their accounts are signed out everywhere.")

    def get_fieldsets(self, request: HttpRequest, obj: Player | None = None) -> Any:
        fieldsets = super().get_fieldsets(request, obj)
        if obj and obj.is_guest:
            offered = flatten_fieldsets(fieldsets)
            return [(None, {"fields": [name for name in _OF_GUESTS if name in offered]})]
        return fieldsets

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Player], search_term: str
    ) -> tuple[QuerySet[Player], bool]:
        return super().get_search_results(request, queryset, names.key_of(search_term))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every move, and refuse because rounds are read-only in the admin."""
        players = [f"{player}, with every round and result" for player in objs]
        beyond = {
            "players who may do more than you" for each in objs if not covers(request.user, each)
        }
        return players, {"players": len(players)}, beyond, []

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        """Without Django's transaction, in which the slices would all be one."""
        return self._delete_view(request, object_id, extra_context)  # type: ignore[attr-defined]

    def delete_model(self, request: HttpRequest, obj: Player) -> None:
        delete_player(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Player]) -> None:
        for player in queryset:
            delete_player(player)
