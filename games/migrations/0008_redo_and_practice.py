from django.db import migrations, models

# Stored undos become redoable, as they would be today: the audit replays them and compares.
_SAME_ROUND = "FROM games_move AS other WHERE other.round_id = games_move.round_id"
FILL_IN = [
    f"""UPDATE games_move SET redo_depth = undos - coalesce((
        SELECT other.undos {_SAME_ROUND} AND other.version < games_move.version
        AND other.text NOT IN ('undo', 'end', 'resume') ORDER BY other.version DESC LIMIT 1), undos)
    WHERE undos > 0 AND text IN ('undo', 'end', 'resume')""",
    f"""UPDATE games_move SET redo_to = (
        SELECT other.version - 1 {_SAME_ROUND} AND other.version <= games_move.version
        AND other.text = 'undo' ORDER BY other.version DESC LIMIT 1)
    WHERE redo_depth > 0""",
    "UPDATE games_move SET redo_depth = 0 WHERE version >= 100000",
]


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0007_packs"),
    ]

    operations = [
        migrations.AddField(
            model_name="move",
            name="redo_depth",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="How many redos are possible."
            ),
        ),
        migrations.AddField(
            model_name="move",
            name="redo_to",
            field=models.PositiveIntegerField(
                default=0, help_text="The version whose move redo plays again."
            ),
        ),
        migrations.AlterField(
            model_name="move",
            name="text",
            field=models.CharField(
                help_text='A move, or "start", "undo", "redo", "end" or "resume".', max_length=20
            ),
        ),
        migrations.AlterField(
            model_name="round",
            name="purpose",
            field=models.CharField(
                choices=[
                    ("play", "Play"),
                    ("practice", "Practice"),
                    ("test", "Test play"),
                    ("competition", "Competition"),
                ],
                default="play",
                max_length=12,
                verbose_name="purpose",
            ),
        ),
        *(migrations.RunSQL(statement, migrations.RunSQL.noop) for statement in FILL_IN),
    ]
