import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0010_packed_moves"),
        ("competitions", "0004_dailies"),  # It makes saved starts.
    ]

    operations = [
        migrations.CreateModel(
            name="RatedTry",
            fields=[
                (
                    "round",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rated_try",
                        serialize=False,
                        to="games.round",
                    ),
                ),
                ("solved", models.BooleanField()),
                ("puzzle_mu", models.FloatField()),
                ("puzzle_sigma", models.FloatField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="round",
            name="on_its_day",
            field=models.BooleanField(
                default=False,
                help_text="A daily that was begun on its own day, and so makes a streak.",
            ),
        ),
        migrations.AddField(
            model_name="savedstart",
            name="provisional",
            field=models.BooleanField(
                default=False, help_text="A new board whose link nobody else is known to have."
            ),
        ),
        migrations.AddField(
            model_name="savedstart",
            name="rules_version",
            field=models.PositiveSmallIntegerField(default=1),
            preserve_default=False,
        ),
    ]
