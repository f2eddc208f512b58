"""Admin forms that are sent from a page which is out of date, or which Back has brought up."""

import json
from copy import copy
from datetime import UTC, datetime
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import LogEntry
from django.contrib.admin.templatetags.admin_urls import admin_urlname
from django.core.cache import cache
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.formats import localize
from django.utils.html import format_html
from django.utils.text import slugify
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

ADDING = "_adding"
"""The query parameter with which admin/history.js names one opening of an Add page."""
REMEMBER_SECONDS = 24 * 60 * 60
HAS_WORK = "_unsaved"
"""The query parameter with which admin/work.js says that it has a copy of unsaved work."""
SAVED = "saved"
"""A message tag, which tells that script to discard its copy."""


class AddsOnce(admin.ModelAdmin):  # type: ignore[type-arg]
    """Going back to a saved Add page leads to the item that it added, and adds no duplicate."""

    class Media:
        js = [forms.Script("admin/history.js", type="module")]

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Django copies the query into its redirects, so it must not see the opening's name."""
        query = request.GET.copy()
        if name := slugify(query.pop(ADDING, [""])[-1][:40]):
            key = vars(request)[ADDING] = f"added:{self.opts.label}:{request.user.pk}:{name}"
            request.META["QUERY_STRING"] = query.urlencode()
            added = request.method == "GET" and (pk := cache.get(key))
            item = self.get_object(request, str(pk)) if added else None
            if item and self.has_view_or_change_permission(request, item):
                note = _("You have added this already, and are now editing it.")
                self.message_user(request, note, messages.WARNING)
                page = admin_urlname(self.opts, "change")  # type: ignore[arg-type]
                return redirect(reverse(page, args=[item.pk], query=query))
        return super().add_view(request, *args, **kwargs)

    def log_addition(self, request: HttpRequest, obj: Model, message: Any) -> LogEntry:
        if key := vars(request).get(ADDING):
            cache.set(key, obj.pk, REMEMBER_SECONDS)
        return super().log_addition(request, obj, message)


class ChangesForm(forms.ModelForm):  # type: ignore[type-arg]
    """Saves what was changed on the page, and leaves the rest as others have saved it since.

    If both have changed one field, the save is held back once.
    """

    shown = forms.JSONField(label="", widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            # After Back, a browser would put old ticks and choices beside a new `shown`.
            if not isinstance(field, forms.CharField):
                field.widget.attrs["autocomplete"] = "off"
        self.fields["shown"].initial = self._stored

    def _stored(self) -> dict[str, Any]:
        return {
            name: _plain(self[name].initial, field)
            for name, field in self.fields.items()
            if name != "shown" and not field.disabled
        }

    def clean(self) -> dict[str, Any] | None:
        data, stored = self.cleaned_data, self._stored()
        shown = data["shown"] if isinstance(data.get("shown"), dict) else stored
        for name in stored.keys() & data.keys():
            field, before = self.fields[name], shown.get(name, stored[name])
            if isinstance(field, forms.ModelMultipleChoiceField):
                assert field.queryset is not None
                offered = field.queryset.values_list("pk", flat=True)
                was = {pk for pk in offered if isinstance(before, list) and pk in before}
                now = set(_plain(data[name], field))
                merged = set(stored[name]) - (was - now) | (now - was)
                data[name] = field.queryset.model._default_manager.filter(pk__in=merged)
            elif _plain(data[name], field) == before:
                data[name] = self._stored_value(name)
            elif stored[name] not in (before, _plain(data[name], field)):
                self._hold_back(name, shown, stored[name])
        self.changed_data = [
            name
            for name, value in stored.items()
            if name in data and _plain(data[name], self.fields[name]) != value
        ]
        return super().clean()

    def _stored_value(self, name: str) -> Any:
        is_a_row = isinstance(self.fields[name], forms.ModelChoiceField)
        return self.fields[name].to_python(self[name].initial) if is_a_row else self[name].initial

    def _hold_back(self, name: str, shown: dict[str, Any], theirs: object) -> None:
        shown[name] = theirs  # Having been told, the admin may save again.
        self.data = copy(self.data)
        self.data["shown"] = json.dumps(shown)  # type: ignore[index]
        cause = _(
            "Someone else has changed this while you were editing. Save again to replace their"
            " version, which is:"
        )
        if isinstance(value := self._stored_value(name), datetime):
            value = localtime(value)
        self.add_error(name, format_html("{}<pre>{}</pre>", cause, localize(value)))


def _plain(value: Any, field: forms.Field) -> list[int] | str:
    if isinstance(field, forms.ModelMultipleChoiceField):
        return sorted(row.pk for row in value or ())
    if isinstance(value, Model):
        return str(value.pk)
    if isinstance(value, datetime):  # One is stored in UTC, and typed in the site's zone.
        return str(value.astimezone(UTC))
    return "\n".join(str("" if value is None else value).splitlines())


class SavesChanges(AddsOnce):
    """For an admin whose form is a `ChangesForm`."""

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        (title, first), *others = super().get_fieldsets(request, obj)
        fields = [name for name in first["fields"] if name != "shown"]
        if obj and self.has_change_permission(request, obj):
            fields.append("shown")
        return [(title, first | {"fields": fields}), *others]
