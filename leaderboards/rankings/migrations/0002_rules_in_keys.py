from typing import Any

from django.db import migrations
from django.db.models import F, Value
from django.db.models.functions import Concat


def add_the_version(apps: Any, schema_editor: Any) -> None:
    """All that format 1 stored was played by the first version of its rules."""
    apps.get_model("rankings", "Best").objects.update(board=Concat(Value("1-"), F("board")))
    for mark in apps.get_model("rankings", "Bookmark").objects.all():
        mark.levels = [f"1-{key}" for key in mark.levels]
        mark.save()


class Migration(migrations.Migration):
    dependencies = [("rankings", "0001_initial")]

    operations = [migrations.RunPython(add_the_version)]
