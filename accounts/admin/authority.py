"""Staff can grant only permissions that they have, and cannot edit anyone who has more."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

from django.contrib.auth import admin as auth
from django.contrib.auth.models import Group, Permission
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.admin.permission_labels import PermissionsField, label_of
from accounts.admin_site import about_hidden_models
from accounts.models import Player
from plumbing.stale_forms import ChangesForm, SavesChanges


def _held_by(holder: Player | Group) -> QuerySet[Permission]:
    """Django's own method returns no permissions for a deactivated player."""
    own = Q(group=holder) if isinstance(holder, Group) else Q(user=holder) | Q(group__user=holder)
    return Permission.objects.filter(own)


def covers(staff: Any, holder: Player | Group) -> bool:
    """Whether `staff` has every permission that `holder` has."""
    if staff.is_superuser or getattr(holder, "is_superuser", False):
        return bool(staff.is_superuser)
    return not _held_by(holder).exclude(pk__in=_held_by(staff)).exists()


class GrantingForm(ChangesForm):
    granter: Player

    def clean(self) -> dict[str, Any] | None:
        data = super().clean() or {}
        if self.granter.is_superuser:
            return data
        if data.get("is_superuser"):
            self.add_error("is_superuser", _("Only a superuser can make another."))
        held = set(_held_by(self.granter))
        for name in data.keys() & {"groups", "permissions", "user_permissions"}:
            if beyond := sorted(map(label_of, _permissions_in(data[name]) - held)):
                refusal = _("You cannot grant what you do not hold: %(permissions)s.")
                self.add_error(name, refusal % {"permissions": "; ".join(beyond)})
        return data


def _permissions_in(chosen: Iterable[Group | Permission]) -> set[Permission]:
    return {p for each in chosen for p in (_held_by(each) if isinstance(each, Group) else [each])}


class GrantingAdmin(SavesChanges):
    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        form.granter = request.user  # type: ignore[attr-defined]  # The class is this request's.
        return form

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_change_permission(request) and (not obj or covers(request.user, obj))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request) and (not obj or covers(request.user, obj))

    def formfield_for_manytomany(self, db_field: Any, request: Any = None, **kwargs: Any) -> Any:
        if db_field.related_model is Permission:
            shown = Permission.objects.exclude(about_hidden_models()).select_related("content_type")
            kwargs["queryset"] = shown.filter(pk__in=[p.pk for p in shown if self._has_a_use(p)])
            kwargs["form_class"] = PermissionsField
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def _has_a_use(self, permission: Permission) -> bool:
        """Whether the model's admin would let someone who has every permission do that."""
        action, model = permission.codename.partition("_")[0], permission.content_type.model_class()
        if not model or not self.admin_site.is_registered(model):
            return action == "view"
        holder = SimpleNamespace(is_superuser=False, has_perm=lambda *_: True)
        request: Any = SimpleNamespace(user=holder)
        return self.admin_site.get_model_admin(model).get_model_perms(request).get(action, True)


class GroupAdmin(GrantingAdmin, auth.GroupAdmin):
    form = GrantingForm
