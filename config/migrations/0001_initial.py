import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "form",
                    models.CharField(
                        help_text="A keyed hash of it all.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "sender",
                    models.CharField(help_text="The CSRF cookie that it came with.", max_length=64),
                ),
                (
                    "sender_after",
                    models.CharField(help_text="That cookie after the answer.", max_length=64),
                ),
                (
                    "answer",
                    models.JSONField(
                        help_text="None while the form is being carried out.", null=True
                    ),
                ),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
    ]
