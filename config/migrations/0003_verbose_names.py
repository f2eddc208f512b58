from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("config", "0002_chore")]

    operations = [
        migrations.AlterModelOptions(
            name="chore",
            options={
                "default_permissions": ("view",),
                "verbose_name": "chore",
                "verbose_name_plural": "chores",
            },
        ),
        migrations.AlterModelOptions(
            name="receipt", options={"verbose_name": "receipt", "verbose_name_plural": "receipts"}
        ),
    ]
