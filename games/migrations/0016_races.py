from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0015_runs_and_par"),
    ]

    operations = [
        migrations.AddField(
            model_name="round",
            name="closed_by",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "Time is up."),
                    ("removal", "The host has removed you from this race."),
                    ("cancelled", "The host has cancelled this race."),
                    ("staff", "The site’s staff have called this competition off."),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="difficulty",
            field=models.CharField(
                choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")],
                default="easy",
                max_length=6,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="origin_url",
            field=models.CharField(blank=True, help_text="The page of its race.", max_length=200),
        ),
        migrations.AlterField(
            model_name="run",
            name="kind",
            field=models.CharField(
                choices=[
                    ("streak", "Streak"),
                    ("sprint", "Sprint"),
                    ("misses", "Missed puzzles"),
                    ("race", "Puzzle race"),
                ],
                max_length=10,
            ),
        ),
    ]
