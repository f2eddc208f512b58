from typing import Any

from django.db import migrations, models


def count_debts(apps: Any, schema_editor: Any) -> None:
    """Hasty wins need playouts, and so wait until a layout is checked."""
    revisions = apps.get_model("games", "Revision").objects
    for layout in set(revisions.values_list("layout", flat=True)):
        debt = sum(-layout.count(colour) % 3 for colour in "RGBYP")
        revisions.filter(layout=layout).update(debt=debt)


class Migration(migrations.Migration):
    dependencies = [("games", "0005_labels")]

    operations = [
        migrations.AddField("revision", "debt", models.PositiveSmallIntegerField(null=True)),
        migrations.AddField("revision", "hasty_wins", models.FloatField(null=True)),
        migrations.RunPython(count_debts, migrations.RunPython.noop),
    ]
