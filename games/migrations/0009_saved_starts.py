import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0008_redo_and_practice"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="round",
            name="awaits_rating",
            field=models.BooleanField(
                default=False,
                help_text="A first try at a puzzle, which no rating has taken in yet.",
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="move_limit",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="round",
            name="purpose",
            field=models.CharField(
                choices=[
                    ("play", "Play"),
                    ("puzzle", "Puzzle"),
                    ("practice", "Practice"),
                    ("test", "Test play"),
                    ("competition", "Competition"),
                ],
                default="play",
                max_length=12,
                verbose_name="purpose",
            ),
        ),
        migrations.CreateModel(
            name="SavedStart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.SlugField(help_text="Its address.", unique=True)),
                ("game_name", models.CharField(max_length=20)),
                (
                    "kind",
                    models.CharField(
                        choices=[("board", "Board"), ("daily", "Daily"), ("puzzle", "Puzzle")],
                        max_length=10,
                    ),
                ),
                ("title_code", models.CharField(help_text="See `games.titles`.", max_length=20)),
                ("title_values", models.JSONField(default=dict)),
                ("setup", models.CharField(blank=True, max_length=55)),
                (
                    "position",
                    models.TextField(
                        blank=True, help_text="A stored position, in place of a setup."
                    ),
                ),
                (
                    "seed",
                    models.CharField(
                        blank=True, help_text="Empty if each round has its own.", max_length=64
                    ),
                ),
                (
                    "solution",
                    models.JSONField(
                        default=list, help_text="The best known win, if there is one."
                    ),
                ),
                ("move_limit", models.PositiveSmallIntegerField(null=True)),
                ("day", models.DateField(help_text="Of a daily.", null=True)),
                ("mu", models.FloatField(help_text="A puzzle's rating.", null=True)),
                ("sigma", models.FloatField(help_text="How uncertain that is.", null=True)),
            ],
            options={
                "indexes": [models.Index(fields=["game_name", "kind"], name="saved_start_by_kind")],
            },
        ),
        migrations.AddField(
            model_name="round",
            name="saved_start",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rounds",
                to="games.savedstart",
            ),
        ),
        migrations.CreateModel(
            name="PuzzleRating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("game_name", models.CharField(max_length=20)),
                ("mu", models.FloatField()),
                ("sigma", models.FloatField()),
                ("tried", models.PositiveIntegerField(default=0)),
                ("solved", models.PositiveIntegerField(default=0)),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="puzzle_ratings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("player", "game_name"), name="rating_once")
                ],
            },
        ),
    ]
