from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rankings", "0003_labels"),
    ]

    operations = [
        migrations.AddField(
            model_name="bookmark",
            name="week",
            field=models.DateField(
                help_text="The bests of earlier weeks may be missing.", null=True
            ),
        ),
    ]
