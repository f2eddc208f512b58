from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0001_initial"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="round",
            name="unsealed",
        ),
        migrations.AddField(
            model_name="round",
            name="hinted_version",
            field=models.PositiveIntegerField(
                blank=True, help_text="Asking again on the same position counts no more.", null=True
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="shared_as_guest",
            field=models.BooleanField(
                default=False,
                help_text="Its watch link is older than its player's name, so shows none.",
            ),
        ),
        migrations.AlterField(
            model_name="move",
            name="text",
            field=models.CharField(
                help_text='A move, or "start", "undo", "end" or "resume".', max_length=20
            ),
        ),
    ]
