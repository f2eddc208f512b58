import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.contrib.sessions.base_session import AbstractBaseSession
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts import names
from accounts.data import other_apps
from accounts.notices import recheck_sockets


class NameKeyField(models.TextField):  # type: ignore[type-arg]
    """Derived from the name on every save, as neither database can fold case in every script."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        key = model_instance.name_key = names.key_of(model_instance.username)
        return key


class PlayerManager(UserManager["Player"]):
    def named(self, name: str) -> "models.QuerySet[Player]":
        return self.filter(name_key=names.key_of(name), is_guest=False)

    def locked(self, player: "Player") -> "Player":
        """Reads them again. Their other devices wait here until the transaction ends."""
        return self.select_for_update(no_key=True).get(pk=player.pk)

    def get_by_natural_key(self, username: str | None) -> "Player":
        return self.named(username or "").get()


class Player(AbstractUser):
    """Whoever owns rounds: a person with an account, or a guest known only by a cookie."""

    first_name = last_name = None  # type: ignore[assignment]
    username = models.CharField(
        gettext_lazy("name"),
        max_length=names.LONGEST,
        unique=True,
        validators=[names.validate_name],
        error_messages={"unique": names.TAKEN},
    )
    name_key = NameKeyField(unique=True, editable=False)
    is_guest = models.BooleanField(gettext_lazy("guest"), default=False, editable=False)
    preferences = models.JSONField(
        default=dict, editable=False, help_text="Only what the player has chosen."
    )

    objects: ClassVar[PlayerManager] = PlayerManager()

    class Meta:
        verbose_name = gettext_lazy("player")
        verbose_name_plural = gettext_lazy("players")

    def __str__(self) -> str:
        return _("Guest") if self.is_guest else self.username

    def save(self, **options: Any) -> None:
        # Commands, the admin and allauth each change passwords their own way, but all save.
        fields = set(options.get("update_fields") or ("password", "is_active")) if self.pk else ()
        other_way = Player.objects.filter(pk=self.pk, is_active=not self.is_active)
        if "is_active" in fields and other_way.exists():
            other_apps.settle(self)
            # Until now they told their browsers why they are out. A guest has no other way in.
            if self.is_active and not self.is_guest:
                self.devices.all().delete()
        super().save(**options)
        if "password" in fields or "is_active" in fields:
            recheck_sockets(self.pk)

    def clean(self) -> None:
        super().clean()
        if Player.objects.named(self.username).exclude(pk=self.pk).exists():
            raise ValidationError({"username": names.TAKEN})

    @classmethod
    def normalize_username(cls, username: Any) -> str:
        return names.tidy(username or "")  # The admin's form leaves None for a name it refused.

    def get_full_name(self) -> str:
        return str(self)

    get_short_name = get_full_name


class Device(AbstractBaseSession):
    """A session. Its player is also in columns, so it can be queried without decoding it."""

    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="devices")
    auth_hash = models.CharField(
        max_length=64, blank=True, help_text="Stands for the password that it signed in with."
    )

    def __str__(self) -> str:
        return str(self.player_id)


def new_token() -> str:
    return secrets.token_urlsafe(18)


def in_a_week() -> datetime:
    return timezone.now().replace(second=0, microsecond=0) + timedelta(days=7)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> "InvitationQuerySet":
        return self.filter(expires_at__gt=timezone.now(), used__lt=models.F("uses"))


class Invitation(models.Model):
    """A link with which people sign up while sign-up is off. It keeps no record of who did."""

    class Spent(Exception):
        pass

    title = models.CharField(
        gettext_lazy("title"),
        max_length=100,
        help_text=gettext_lazy("Whom it is for, such as a class. Only staff see this."),
    )
    token = models.CharField(max_length=24, unique=True, default=new_token, editable=False)
    expires_at = models.DateTimeField(gettext_lazy("expires"), default=in_a_week)
    uses = models.PositiveIntegerField(
        gettext_lazy("number of uses"),
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(10_000)],
        help_text=gettext_lazy("How many accounts can be made with it."),
    )
    used = models.PositiveIntegerField(gettext_lazy("accounts made"), default=0, editable=False)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        verbose_name = gettext_lazy("invitation")
        verbose_name_plural = gettext_lazy("invitations")

    def __str__(self) -> str:
        return self.title

    def use(self) -> None:
        """One statement, so that only one of two concurrent sign-ups gets the last use."""
        if not Invitation.objects.open().filter(pk=self.pk).update(used=models.F("used") + 1):
            raise self.Spent


def leave_no_superuser(leaving: Iterable[Player]) -> bool:
    """Whether they include every superuser who can sign in to the admin."""
    able = Player.objects.filter(is_superuser=True, is_staff=True, is_active=True)
    return able.exists() and not able.exclude(pk__in=[each.pk for each in leaving]).exists()
