from django.contrib.auth.models import AbstractUser
from django.db import models


class Player(AbstractUser):
    """Whoever owns rounds: a person with an account, or a guest known only by a cookie."""

    is_guest = models.BooleanField(default=False)
    preferences = models.JSONField(default=dict, blank=True)
