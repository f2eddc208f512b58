from django.db import migrations, models

USAGE = migrations.CreateModel(
    name="Usage",
    fields=[
        ("key", models.CharField(max_length=60, primary_key=True, serialize=False)),
        ("used", models.PositiveBigIntegerField()),
        ("until_ms", models.PositiveBigIntegerField(help_text="When the count starts afresh.")),
    ],
    options={"db_table": "games_usage", "default_permissions": ()},
)


class Migration(migrations.Migration):
    """The model comes over from `games`, and its table stays as it is."""

    dependencies = [("games", "0013_hand_usage_over")]

    operations = [migrations.SeparateDatabaseAndState(state_operations=[USAGE])]
