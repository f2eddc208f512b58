import django.db.models.functions.datetime
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("config", "0003_verbose_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="Clock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "read_at",
                    models.DateTimeField(help_text="The latest reading of a server's clock."),
                ),
                (
                    "trusted_until",
                    models.DateTimeField(help_text="The latest reading that is believed."),
                ),
                (
                    "jumped_to",
                    models.DateTimeField(
                        help_text="The first reading after a jump ahead that is still in doubt.",
                        null=True,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SiteRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "site",
                    models.CharField(
                        help_text="It stays the same through restores.", max_length=32
                    ),
                ),
                ("generation", models.PositiveIntegerField(help_text="Each restore raises it.")),
                (
                    "key",
                    models.CharField(help_text="The fingerprint of the secret key.", max_length=32),
                ),
                (
                    "roll_call",
                    models.BooleanField(
                        default=False,
                        help_text="A restore sets it, and any running server clears it.",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AlterField(
            model_name="receipt",
            name="sent_at",
            field=models.DateTimeField(
                db_default=django.db.models.functions.datetime.Now(),
                help_text="Renewed while it is carried out.",
            ),
        ),
    ]
