import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from typing import Any

from django.db import migrations, models

BATCH = 500
LEVEL = r"Level (?P<number>\d+): (?P<name>.*)"


def coded(round: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The code and values for the English that format 1 stored."""
    title, game = round["title"], round["game_name"].capitalize()
    if round["purpose"] == "competition":
        if title == f"{game} race":
            return "race", {}
        if day := re.fullmatch(rf"Daily {game}, (\d\d? [A-Z][a-z]+ \d{{4}})", title):
            with suppress(ValueError):
                return "daily", {"day": datetime.strptime(day[1], "%d %B %Y").date().isoformat()}
    elif level := re.fullmatch(f"(?P<test>Test play of )?{LEVEL}", title):
        values = {"number": int(level["number"]), "name": level["name"]}
        return "test_play" if level["test"] else "level", values
    elif colours := re.fullmatch(r"(\d+) colours", title):
        return "colours", {"number": int(colours[1])}
    return "typed", {"name": title}


def code_the_titles(apps: Any, schema_editor: Any) -> None:
    rounds = apps.get_model("games", "Round").objects.order_by("pk")
    rows, last = rounds.values("pk", "title", "game_name", "purpose"), 0
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        alike = defaultdict[tuple[Any, ...], list[int]](list)
        for round in batch:
            code, values = coded(round)
            alike[code, *values.items()].append(round["pk"])
        for (code, *pairs), ids in alike.items():
            rounds.filter(pk__in=ids).update(title_code=code, title_values=dict(pairs))
        last = batch[-1]["pk"]
    if schema_editor.connection.vendor == "postgresql":  # It alters no table with checks pending.
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("games", "0003_usage")]

    operations = [
        migrations.RemoveIndex("round", "round_best"),
        migrations.RenameField("round", "game", "game_name"),
        migrations.RenameField("round", "variant", "start_key"),
        migrations.AddIndex(
            "round",
            models.Index(
                fields=["player", "game_name", "start_key", "-top_score"], name="round_best"
            ),
        ),
        migrations.AddField(
            "round",
            "title_code",
            models.CharField(default="", help_text="See `games.titles`.", max_length=20),
            preserve_default=False,
        ),
        migrations.AddField("round", "title_values", models.JSONField(default=dict)),
        migrations.RunPython(code_the_titles, migrations.RunPython.noop),
        migrations.RemoveField("round", "title"),
        migrations.AddField(
            "level",
            "game_name",
            models.CharField(default="marbles", editable=False, max_length=20),
            preserve_default=False,
        ),
    ]
