import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("config", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Chore",
            fields=[
                ("name", models.CharField(max_length=20, primary_key=True, serialize=False)),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="While it runs, when another process may take over."
                    ),
                ),
                ("done_at", models.DateTimeField(help_text="When it last succeeded.", null=True)),
                (
                    "failure",
                    models.TextField(blank=True, help_text="Why the latest try failed, if it did."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "default_permissions": ("view",),
            },
        ),
    ]
