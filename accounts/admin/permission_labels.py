"""Permissions in the reader's language. Django stores their names in English, and shows those."""

from django import forms
from django.contrib.auth.models import Permission
from django.utils.translation import gettext_lazy as _

_NAMES = {
    "add": _("Can add %(model)s"),
    "change": _("Can change %(model)s"),
    "delete": _("Can delete %(model)s"),
    "view": _("Can view %(model)s"),
}


def label_of(permission: Permission) -> str:
    kind = permission.content_type
    name = _NAMES.get(permission.codename.removesuffix(f"_{kind.model}"))
    return f"{kind} | {name % {'model': kind.name}}" if name else str(permission)


class PermissionsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Permission) -> str:
        return label_of(obj)
