import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_starts_and_titles"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="level",
            options={
                "ordering": ["number"],
                "verbose_name": "level",
                "verbose_name_plural": "levels",
            },
        ),
        migrations.AlterModelOptions(
            name="move",
            options={"verbose_name": "move", "verbose_name_plural": "moves"},
        ),
        migrations.AlterModelOptions(
            name="result",
            options={"verbose_name": "result", "verbose_name_plural": "results"},
        ),
        migrations.AlterModelOptions(
            name="revision",
            options={"verbose_name": "revision", "verbose_name_plural": "revisions"},
        ),
        migrations.AlterModelOptions(
            name="round",
            options={"verbose_name": "round", "verbose_name_plural": "rounds"},
        ),
        migrations.AlterField(
            model_name="level",
            name="number",
            field=models.PositiveSmallIntegerField(
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(9999),
                ],
                verbose_name="number",
            ),
        ),
        migrations.AlterField(
            model_name="level",
            name="retired",
            field=models.BooleanField(
                default=False,
                help_text="Players can no longer choose it. Their rounds and results stay.",
                verbose_name="retired",
            ),
        ),
        migrations.AlterField(
            model_name="level",
            name="shipped_as",
            field=models.PositiveSmallIntegerField(
                editable=False, help_text="The shipped level that it stands for.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="level",
            name="title",
            field=models.CharField(
                max_length=60,
                validators=[
                    django.core.validators.RegexValidator(
                        "[\\x00-\\x1f\\ud800-\\udfff]",
                        "Write one line of plain text.",
                        inverse_match=True,
                    )
                ],
                verbose_name="title",
            ),
        ),
        migrations.AlterField(
            model_name="result",
            name="active_ms",
            field=models.PositiveBigIntegerField(verbose_name="active ms"),
        ),
        migrations.AlterField(
            model_name="result",
            name="ended_early",
            field=models.BooleanField(default=False, verbose_name="ended early"),
        ),
        migrations.AlterField(
            model_name="result",
            name="finished_at",
            field=models.DateTimeField(verbose_name="finished at"),
        ),
        migrations.AlterField(
            model_name="result",
            name="hints",
            field=models.PositiveIntegerField(verbose_name="hints"),
        ),
        migrations.AlterField(
            model_name="result",
            name="medals",
            field=models.PositiveSmallIntegerField(verbose_name="medals"),
        ),
        migrations.AlterField(
            model_name="result",
            name="merit",
            field=models.PositiveBigIntegerField(
                help_text="Higher is better, among rounds of one start.", verbose_name="merit"
            ),
        ),
        migrations.AlterField(
            model_name="result",
            name="moves",
            field=models.PositiveIntegerField(verbose_name="moves"),
        ),
        migrations.AlterField(
            model_name="result",
            name="player",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="results",
                to=settings.AUTH_USER_MODEL,
                verbose_name="player",
            ),
        ),
        migrations.AlterField(
            model_name="result",
            name="progress",
            field=models.PositiveIntegerField(verbose_name="progress"),
        ),
        migrations.AlterField(
            model_name="result",
            name="round",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="results",
                to="games.round",
                verbose_name="round",
            ),
        ),
        migrations.AlterField(
            model_name="result",
            name="score",
            field=models.PositiveBigIntegerField(verbose_name="score"),
        ),
        migrations.AlterField(
            model_name="result",
            name="spent",
            field=models.PositiveIntegerField(verbose_name="spent"),
        ),
        migrations.AlterField(
            model_name="result",
            name="undos",
            field=models.PositiveIntegerField(verbose_name="undos"),
        ),
        migrations.AlterField(
            model_name="result",
            name="version",
            field=models.PositiveIntegerField(verbose_name="version"),
        ),
        migrations.AlterField(
            model_name="round",
            name="deadline",
            field=models.DateTimeField(blank=True, null=True, verbose_name="deadline"),
        ),
        migrations.AlterField(
            model_name="round",
            name="hints",
            field=models.PositiveIntegerField(default=0, verbose_name="hints"),
        ),
        migrations.AlterField(
            model_name="round",
            name="played_at",
            field=models.DateTimeField(default=django.utils.timezone.now, verbose_name="played at"),
        ),
        migrations.AlterField(
            model_name="round",
            name="player",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rounds",
                to=settings.AUTH_USER_MODEL,
                verbose_name="player",
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="purpose",
            field=models.CharField(
                choices=[("play", "Play"), ("test", "Test play"), ("competition", "Competition")],
                default="play",
                max_length=12,
                verbose_name="purpose",
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="revision",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="rounds",
                to="games.revision",
                verbose_name="revision",
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="start_key",
            field=models.PositiveIntegerField(help_text="See `games.starts.base.Start.key`."),
        ),
        migrations.AlterField(
            model_name="round",
            name="started_at",
            field=models.DateTimeField(
                default=django.utils.timezone.now, verbose_name="started at"
            ),
        ),
        migrations.AddConstraint(
            model_name="level",
            constraint=models.UniqueConstraint(
                fields=("game_name", "number"), name="level_number_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="level",
            constraint=models.UniqueConstraint(
                fields=("game_name", "shipped_as"), name="level_shipped_once"
            ),
        ),
    ]
