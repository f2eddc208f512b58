from typing import Any

from django.db import migrations, models


def save_stored_dailies(apps: Any, schema_editor: Any) -> None:
    """Each stays that day's daily, with its layout, its seed and no limit on moves."""
    starts, rounds = (apps.get_model("games", name).objects for name in ("SavedStart", "Round"))
    stored = apps.get_model("competitions", "Competition").objects.filter(use="daily")
    for daily in stored.exclude(setup=""):
        day = daily.key[-10:]
        start = starts.create(
            code=f"{daily.game_name}-{day}",
            game_name=daily.game_name,
            kind="daily",
            title_code="daily",
            title_values={"day": day},
            setup=daily.setup,
            seed=daily.seed,
            day=day,
        )
        rounds.filter(attempt__entrant__competition=daily).update(saved_start=start)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0009_saved_starts"),
        ("competitions", "0003_labels"),
    ]

    operations = [
        migrations.AlterField(
            model_name="competition",
            name="ends_at",
            field=models.DateTimeField(null=True, verbose_name="end"),
        ),
        migrations.AlterField(
            model_name="competition",
            name="starts_at",
            field=models.DateTimeField(null=True, verbose_name="start"),
        ),
        migrations.RunPython(save_stored_dailies, migrations.RunPython.noop),
    ]
