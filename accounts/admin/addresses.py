from typing import Any

from allauth.account.admin import EmailAddressAdmin
from django.http import HttpRequest

from accounts.admin.authority import covers
from accounts.admin.old_pages import ChangesForm, SavesChanges


class AddressAdmin(SavesChanges, EmailAddressAdmin):  # type: ignore[misc]
    """Whoever verifies an address can reset its player's password, so only a superuser may."""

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
        """allauth's own asks for no permission."""
        actions = super().get_actions(request)
        if not self.has_change_permission(request):
            actions.pop("make_verified", None)
        return actions
