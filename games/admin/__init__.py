"""The admin's pages for levels and rounds."""

from django.contrib import admin

from games.admin.levels import LevelAdmin
from games.admin.rounds import RoundAdmin
from games.models import Level, Round

admin.site.register(Level, LevelAdmin)
admin.site.register(Round, RoundAdmin)
