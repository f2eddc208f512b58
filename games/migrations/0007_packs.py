from typing import Any

import django.core.validators
from django.db import migrations, models


def fill_the_first_pack(apps: Any, schema_editor: Any) -> None:
    levels, packs = (apps.get_model("games", name).objects for name in ("Level", "Pack"))
    for game_name in set(levels.values_list("game_name", flat=True)):
        first = packs.create(game_name=game_name, name="Classic", order=0, is_first=True)
        levels.filter(game_name=game_name).update(pack=first)
    if schema_editor.connection.vendor == "postgresql":  # Pending checks would bar the next step.
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


def pack_of_a_level(null: bool) -> "models.ForeignKey[Any, Any]":
    return models.ForeignKey(
        "games.pack", models.PROTECT, null=null, related_name="levels", verbose_name="pack"
    )


class Migration(migrations.Migration):
    dependencies = [("games", "0006_debt_and_hasty_wins")]

    operations = [
        migrations.CreateModel(
            name="Pack",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("game_name", models.CharField(editable=False, max_length=20)),
                (
                    "name",
                    models.CharField(
                        max_length=60,
                        validators=[
                            django.core.validators.RegexValidator(
                                "[\\x00-\\x1f\\ud800-\\udfff]",
                                "Write one line of plain text.",
                                inverse_match=True,
                            )
                        ],
                        verbose_name="name",
                    ),
                ),
                (
                    "order",
                    models.PositiveSmallIntegerField(
                        default=1,
                        help_text=(
                            "Lower numbers are listed earlier. The first pack always stays first."
                        ),
                        validators=[django.core.validators.MaxValueValidator(9999)],
                        verbose_name="order",
                    ),
                ),
                (
                    "is_first",
                    models.BooleanField(
                        default=False,
                        editable=False,
                        help_text="It has the shipped levels, and the home page.",
                    ),
                ),
            ],
            options={
                "verbose_name": "pack",
                "verbose_name_plural": "packs",
                "ordering": ["-is_first", "order", "pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("game_name", "name"), name="pack_name_once"),
                    models.UniqueConstraint(
                        condition=models.Q(("is_first", True)),
                        fields=("game_name",),
                        name="pack_first_once",
                    ),
                ],
            },
        ),
        migrations.AddField("level", "pack", pack_of_a_level(null=True)),
        migrations.RunPython(fill_the_first_pack, migrations.RunPython.noop),
        migrations.AlterField("level", "pack", pack_of_a_level(null=False)),
    ]
