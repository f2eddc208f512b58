"""Links that carry a result, and the rounds that friends play from them."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.models.rounds import Result, Round


class Challenge(models.Model):
    """Revoking it deletes it. Its friends' rounds stay."""

    token = models.CharField(max_length=32, unique=True)
    result = models.OneToOneField(Result, models.CASCADE, related_name="challenge")
    shows_name = models.BooleanField(default=False)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.result_id)

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.token])

    @property
    def round(self) -> Round:
        return self.result.round

    @property
    def shown_name(self) -> str:
        return self.result.player.username if self.shows_name else ""


class Reply(models.Model):
    """A round that was begun from a challenge. The sender sees only a result that is sent back."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="reply")
    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="replies")
    sent = models.OneToOneField(Result, models.SET_NULL, null=True, related_name="+")
    sent_at = models.DateTimeField(null=True)
    shows_name = models.BooleanField(default=False, help_text="False if a guest sent it.")
    seen = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.round_id)

    @property
    def shown_name(self) -> str:
        return self.round.player.username if self.shows_name else ""
