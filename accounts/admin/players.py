from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.utils import flatten_fieldsets
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, AdminUserCreationForm, UserChangeForm
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts import names
from accounts.admin.authority import GrantingAdmin, GrantingForm, covers
from accounts.data import deletion
from accounts.models import Player, leave_no_superuser
from accounts.sessions import devices
from accounts.signing_in.ways import Ways

_OF_GUESTS = ("is_active", "date_joined", "shown")
_LEAVING = "leaving_player"
LAST_SUPERUSER = gettext_lazy(
    "That would leave no superuser who can sign in to the admin. Make another one first."
)


class PlayerForm(GrantingForm, UserChangeForm):  # type: ignore[type-arg]
    class Meta:
        """Leaves out Django's field for user names, which would turn Ada² into Ada2."""

    def clean(self) -> dict[str, Any] | None:
        data = super().clean() or {}
        stays = all(data.get(right, True) for right in ("is_active", "is_staff", "is_superuser"))
        if not stays and leave_no_superuser([self.instance]):
            raise ValidationError(LAST_SUPERUSER)
        return data


class NewPlayerForm(AdminUserCreationForm):
    Meta = PlayerForm.Meta


class PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    usable_password_help_text: Any = gettext_lazy(
        "It can be disabled only for a player who has another way to sign in."
    )

    def clean(self) -> dict[str, Any] | None:
        data = super().clean() or {}
        if not data["set_usable_password"] and not Ways(self.user).remain_without(password=True):
            self.add_error("usable_password", _("This is the player's only way to sign in."))
        return data


class PlayerAdmin(GrantingAdmin, UserAdmin):  # type: ignore[type-arg]
    form, add_form = PlayerForm, NewPlayerForm
    change_password_form = PasswordForm
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    list_display = ["name", "is_active", "is_staff", "date_joined", "last_login"]
    list_filter = ["is_guest", "is_active", "is_staff"]
    search_fields = ["name_key", "email"]
    ordering = ["is_guest", "name_key"]
    actions = ["sign_out"]
    readonly_fields = ["ways", "email", "date_joined", "last_login"]
    fieldsets = [
        (None, {"fields": ["username", "password", "ways", "email", "date_joined", "last_login"]}),
        (
            gettext_lazy("Permissions"),
            {"fields": ["is_active", "is_staff", "is_superuser", "groups", "user_permissions"]},
        ),
    ]

    @admin.display(description=gettext_lazy("name"), ordering="name_key")
    def name(self, player: Player) -> str:
        return str(player)

    @admin.display(description=gettext_lazy("signs in with"))
    def ways(self, player: Player) -> str:
        ways = Ways(player)
        count = len(ways.passkeys)
        had = {
            _("Password"): ways.password,
            _("Single sign-on"): ways.links,
            ngettext("%(count)d passkey", "%(count)d passkeys", count) % {"count": count}: count,
            _("Authenticator app"): ways.app,
        }
        return format_html_join("", "<div>{}</div>", ([way] for way, has in had.items() if has))

    @admin.action(
        description=gettext_lazy("Sign selected players out everywhere"), permissions=["change"]
    )
    def sign_out(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        if not all(covers(request.user, player) for player in players):
            refusal = _("Nobody was signed out, as you chose someone who may do more than you.")
            self.message_user(request, refusal, "error")
            return
        for player in players.filter(is_guest=False):  # A guest could never come back.
            devices.sign_out(player)
        self.message_user(request, _("Their accounts are signed out everywhere."))

    def get_fieldsets(self, request: HttpRequest, obj: Player | None = None) -> Any:
        fieldsets = super().get_fieldsets(request, obj)
        if obj and obj.is_guest:
            offered = flatten_fieldsets(fieldsets)
            return [(None, {"fields": [name for name in _OF_GUESTS if name in offered]})]
        (title, first), *others = fieldsets
        fields = [name for name in first["fields"] if settings.MAIL or name != "email"]
        return [(title, first | {"fields": fields}), *others]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Player], search_term: str
    ) -> tuple[QuerySet[Player], bool]:
        named = queryset.filter(is_guest=False) if search_term.strip() else queryset
        return super().get_search_results(request, named, names.key_of(search_term))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every move, and refuse because rounds are read-only in the admin."""
        players = [_("%(name)s, with every round and result") % {"name": each} for each in objs]
        beyond = {
            _("players who may do more than you") for each in objs if not covers(request.user, each)
        }
        kept = [str(LAST_SUPERUSER)] if leave_no_superuser(objs) and not beyond else []
        return players, {self.opts.verbose_name_plural: len(players)}, beyond, kept

    def log_change(self, request: HttpRequest, obj: Player, message: Any) -> LogEntry:
        """A guest has no name to store. See `accounts.templatetags.logged_names`."""
        entry = super().log_change(request, obj, message)
        if obj.is_guest:
            entry.object_repr = ""
            entry.save(update_fields=["object_repr"])
        return entry

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        """Deletes after Django's transaction, which would merge all the batches into one."""
        response = super().delete_view(request, object_id, extra_context)
        if player := vars(request).get(_LEAVING):
            deletion.erase(player)
        return response

    def delete_model(self, request: HttpRequest, obj: Player) -> None:
        deletion.make_lost_guest(obj)
        vars(request)[_LEAVING] = obj

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Player]) -> None:
        for player in queryset:
            deletion.delete_player(player)
