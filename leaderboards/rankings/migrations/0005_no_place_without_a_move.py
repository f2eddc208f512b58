from typing import Any

from django.db import migrations


def start_afresh(apps: Any, schema_editor: Any) -> None:
    """Results without a move are no longer ranked. Pages catch up."""
    apps.get_model("rankings", "Best").objects.all().delete()
    apps.get_model("rankings", "Bookmark").objects.update(last_result=0, gaps=[], levels=[])


class Migration(migrations.Migration):
    dependencies = [("rankings", "0004_bookmark_week")]

    operations = [migrations.RunPython(start_afresh, start_afresh)]
