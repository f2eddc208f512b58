from typing import Any

from django.db import migrations


def copy_the_small_icon(apps: Any, schema_editor: Any) -> None:
    """The uploaded file was not kept, so the header shows what it did until the next upload."""
    icons = apps.get_model("identity", "Icon").objects
    for icon in icons.filter(shape="96"):
        icons.get_or_create(shape="header", defaults={"png": icon.png})


class Migration(migrations.Migration):
    dependencies = [("identity", "0001_initial")]

    operations = [migrations.RunPython(copy_the_small_icon, migrations.RunPython.noop)]
