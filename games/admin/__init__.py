"""The admin's pages for rounds. A game with levels brings its own editor."""

from django.contrib import admin

from games.admin.rounds import RoundAdmin
from games.models import Round

admin.site.register(Round, RoundAdmin)
