import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0006_entrants_by_listing"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Series",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=6, unique=True)),
                ("locked", models.BooleanField(default=False, help_text="Nobody new may join.")),
                (
                    "barred",
                    models.JSONField(
                        default=dict,
                        help_text="`Entrant.browser` of each removed player, by their id.",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="competition",
            name="difficulty",
            field=models.CharField(
                blank=True,
                choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")],
                editable=False,
                max_length=6,
            ),
        ),
        migrations.AddField(
            model_name="competition",
            name="format",
            field=models.CharField(
                blank=True,
                choices=[("board", "One board"), ("puzzles", "Puzzle race")],
                editable=False,
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="competition",
            name="places",
            field=models.PositiveIntegerField(
                default=0, editable=False, help_text="How many the final standings gave."
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="browser",
            field=models.CharField(
                blank=True, help_text="Stands for the browser that joined a race.", max_length=32
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="time_ms",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="competition",
            name="series",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="races",
                to="competitions.series",
            ),
        ),
        migrations.CreateModel(
            name="Nickname",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("name_key", models.TextField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="nicknames",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "series",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="nicknames",
                        to="competitions.series",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("series", "player"), name="one_nickname_each"),
                    models.UniqueConstraint(fields=("series", "name_key"), name="nickname_once"),
                ],
            },
        ),
    ]
