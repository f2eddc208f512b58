"""The admin's pages for levels, packs and rounds."""

from django.contrib import admin

from games.admin.levels import LevelAdmin
from games.admin.packs import PackAdmin
from games.admin.rounds import RoundAdmin
from games.models import Level, Pack, Round

admin.site.register(Level, LevelAdmin)
admin.site.register(Pack, PackAdmin)
admin.site.register(Round, RoundAdmin)
