from typing import Any

from django.db import migrations, models
from django.db.models.functions import Cast


def forget(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("accounts", "Player").objects.values(
        key=Cast("pk", models.TextField())
    )
    apps.get_model("admin", "LogEntry").objects.filter(
        content_type__app_label="accounts", content_type__model="player"
    ).exclude(object_id__in=players).update(object_repr="A deleted player")


class Migration(migrations.Migration):
    """Takes the names of players who are deleted already out of the admin's log."""

    dependencies = [
        ("accounts", "0001_initial"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [migrations.RunPython(forget, migrations.RunPython.noop)]
