from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_hints_and_shares"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Usage",
            fields=[
                ("key", models.CharField(max_length=60, primary_key=True, serialize=False)),
                ("used", models.PositiveBigIntegerField()),
                (
                    "until_ms",
                    models.PositiveBigIntegerField(help_text="When the count starts afresh."),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(fields=["round", "-merit", "version"], name="result_best"),
        ),
    ]
