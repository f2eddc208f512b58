from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.messages import INFO, SUCCESS
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from identity import current, storage
from identity.forms import IdentityForm
from identity.models import ONLY, Identity
from plumbing.stale_forms import SAVED


@admin.register(Identity)
class IdentityAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """There is one, so it has a page and no list."""

    form = IdentityForm

    class Media:
        js = [forms.Script("identity/upload.js", type="module")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Any:
        if object_id != str(ONLY):
            return None
        return Identity.objects.filter(pk=ONLY).first() or Identity(pk=ONLY)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        look = ["name", "accent"]
        has_logo = bool(obj and obj.logo_digest)
        if has_logo:
            look.append("present_logo")
        if self.has_change_permission(request):
            look += ["remove_logo"] * has_logo + ["logo", "shown"]
        about_texts = _(
            "Write in Markdown: # Heading, **bold**, - list, [link](https://example.org). HTML and "
            "images do not work. A page is published, and linked from the footer and from "
            "sign-up, once it has text."
        )
        texts = ["welcome", "contact", "terms", "imprint", "privacy", "lists_storage"]
        return [
            (None, {"fields": look}),
            (_("Texts"), {"fields": texts, "description": about_texts}),
        ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["present_logo"]

    @admin.display(description=gettext_lazy("logo"))
    def present_logo(self, identity: Identity) -> str:
        address = current.Look(logo_digest=identity.logo_digest).icons["header"]
        return format_html('<img src="{}" alt="" height="48">', address)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_or_change_permission(request):
            raise PermissionDenied
        return redirect("admin:identity_identity_change", ONLY)

    def render_change_form(self, request: HttpRequest, context: Any, **options: Any) -> Any:  # type: ignore[override]
        context |= {"stored": storage.facts(), "show_save_and_continue": False}
        return super().render_change_form(request, context, **options)

    def message_user(
        self, request: HttpRequest, message: Any, level: Any = INFO, *args: Any, **kwargs: Any
    ) -> None:
        super().message_user(request, message, level, SAVED if level == SUCCESS else "")

    def save_model(self, request: HttpRequest, obj: Identity, form: Any, change: bool) -> None:
        form.save_logo(obj)
        obj.save()
