from typing import Any

from django.db import migrations


def start_afresh(apps: Any, schema_editor: Any) -> None:
    """Keys gain the version of the rules, and a strike holds for a whole round. Pages catch up."""
    apps.get_model("rankings", "Best").objects.all().delete()
    apps.get_model("rankings", "Bookmark").objects.update(last_result=0, gaps=[], levels=[])


class Migration(migrations.Migration):
    dependencies = [("rankings", "0001_initial")]

    operations = [migrations.RunPython(start_afresh, start_afresh)]
