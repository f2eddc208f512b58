from typing import Any

from django.db import migrations, models


def drop_the_made_titles(apps: Any, schema_editor: Any) -> None:
    """They are now made where they are shown. A title that staff gave a daily stays."""
    competitions = apps.get_model("competitions", "Competition").objects
    competitions.filter(use="race").update(title="")
    for daily in list(competitions.filter(use="daily")):
        day = daily.starts_at
        if daily.title == f"Daily {daily.game_name.capitalize()}, {day.day} {day:%B %Y}":
            competitions.filter(pk=daily.pk).update(title="")


class Migration(migrations.Migration):
    dependencies = [("competitions", "0001_initial")]

    operations = [
        migrations.RenameField("competition", "game", "game_name"),
        migrations.AddField(
            "competition",
            "rules_version",
            models.PositiveSmallIntegerField(default=1, editable=False),
            preserve_default=False,
        ),
        migrations.RunPython(drop_the_made_titles, migrations.RunPython.noop),
    ]
