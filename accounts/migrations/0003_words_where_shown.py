from typing import Any

from django.db import migrations, models
from django.db.models.functions import Cast


def drop_the_english(apps: Any, schema_editor: Any) -> None:
    accounts = apps.get_model("accounts", "Player").objects.filter(is_guest=False)
    apps.get_model("admin", "LogEntry").objects.filter(
        content_type__app_label="accounts", content_type__model="player"
    ).exclude(object_id__in=accounts.values(key=Cast("pk", models.TextField()))).update(
        object_repr=""
    )


class Migration(migrations.Migration):
    """The admin's log held "Guest" and "A deleted player", which are now worded when shown."""

    dependencies = [("accounts", "0002_forget_deleted_names")]

    operations = [
        migrations.AlterModelOptions(
            name="player", options={"verbose_name": "player", "verbose_name_plural": "players"}
        ),
        migrations.RunPython(drop_the_english, migrations.RunPython.noop),
    ]
