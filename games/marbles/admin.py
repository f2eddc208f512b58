from django.contrib import admin

from games.marbles.levels.editor.made_boards import MadeBoardAdmin
from games.marbles.levels.editor.packs import PackAdmin
from games.marbles.levels.editor.page import LevelAdmin
from games.models import Level, MadeBoard, Pack

admin.site.register(Level, LevelAdmin)
admin.site.register(Pack, PackAdmin)
admin.site.register(MadeBoard, MadeBoardAdmin)
