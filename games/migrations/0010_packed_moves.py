from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.migrations.exceptions import IrreversibleError

# After the insertion and with a snapshot of its own, so that it sees the packing that freed the key.
GUARD = {
    "postgresql": [
        """CREATE OR REPLACE FUNCTION games_move_not_packed() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF EXISTS (
                SELECT FROM games_packedmoves
                WHERE round_id = NEW.round_id AND last_version >= NEW.version
            ) THEN
                RAISE unique_violation USING MESSAGE = 'That version is packed.';
            END IF;
            RETURN NULL;
        END $$""",
        """CREATE TRIGGER games_move_not_packed AFTER INSERT ON games_move
        FOR EACH ROW WHEN (NEW.version > 0) EXECUTE FUNCTION games_move_not_packed()""",
    ],
    "sqlite": [
        """CREATE TRIGGER games_move_not_packed AFTER INSERT ON games_move
        WHEN NEW.version > 0 AND EXISTS (
            SELECT 1 FROM games_packedmoves
            WHERE round_id = NEW.round_id AND last_version >= NEW.version
        )
        BEGIN SELECT RAISE(ABORT, 'That version is packed.'); END"""
    ],
}
NO_GUARD = {
    "postgresql": "DROP FUNCTION games_move_not_packed CASCADE",
    "sqlite": "DROP TRIGGER games_move_not_packed",
}


def guard(apps: Any, editor: Any) -> None:
    for statement in GUARD[editor.connection.vendor]:
        editor.execute(statement, None)


def unguard(apps: Any, editor: Any) -> None:
    if apps.get_model("games", "PackedMoves").objects.exists():
        raise IrreversibleError("Packed moves would be lost. Restore a backup instead.")
    editor.execute(NO_GUARD[editor.connection.vendor], None)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0009_saved_starts"),
    ]

    operations = [
        migrations.CreateModel(
            name="PackedMoves",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "round",
                        "last_version",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("first_version", models.PositiveIntegerField()),
                ("last_version", models.PositiveIntegerField()),
                ("data", models.BinaryField(help_text="See `games.rounds.packed`.")),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="games.round",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RunPython(guard, unguard),
    ]
