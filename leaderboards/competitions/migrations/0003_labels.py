import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("competitions", "0002_rules_and_titles"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="attempt",
            options={"verbose_name": "attempt", "verbose_name_plural": "attempts"},
        ),
        migrations.AlterModelOptions(
            name="competition",
            options={"verbose_name": "competition", "verbose_name_plural": "competitions"},
        ),
        migrations.AlterModelOptions(
            name="entrant",
            options={"verbose_name": "entrant", "verbose_name_plural": "entrants"},
        ),
        migrations.AlterField(
            model_name="competition",
            name="attempts",
            field=models.PositiveSmallIntegerField(
                default=1,
                help_text="For each entrant. The best one counts.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100),
                ],
                verbose_name="attempts",
            ),
        ),
        migrations.AlterField(
            model_name="competition",
            name="game_name",
            field=models.CharField(editable=False, max_length=20),
        ),
        migrations.AlterField(
            model_name="competition",
            name="setup",
            field=models.CharField(
                blank=True,
                editable=False,
                help_text="For the engine. Empty until a generated one is first needed.",
                max_length=55,
            ),
        ),
        migrations.AlterField(
            model_name="competition",
            name="title",
            field=models.CharField(
                blank=True,
                max_length=80,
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
            model_name="competition",
            name="use",
            field=models.CharField(
                choices=[
                    ("scheduled", "Scheduled"),
                    ("daily", "Daily challenge"),
                    ("race", "Private race"),
                ],
                default="scheduled",
                editable=False,
                max_length=10,
                verbose_name="use",
            ),
        ),
    ]
