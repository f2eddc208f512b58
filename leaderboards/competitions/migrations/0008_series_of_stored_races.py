from typing import Any

from django.db import migrations
from django.db.models import Max, OuterRef, Subquery
from django.db.models.functions import Coalesce

from leaderboards.competitions.codes import new_code


def fill_in(apps: Any, schema_editor: Any) -> None:
    """Each chain of rematches becomes a series. Its races get no format, and so keep their order."""
    database = schema_editor.connection.alias
    competitions, entrants, every_series = (
        apps.get_model("competitions", name).objects.using(database)
        for name in ("Competition", "Entrant", "Series")
    )
    last = (
        entrants.filter(competition=OuterRef("pk")).values("competition").annotate(n=Max("place"))
    )
    competitions.filter(final=True).update(places=Coalesce(Subquery(last.values("n")), 0))
    inherited, taken = dict[int, Any](), set()
    for pk, rematch in competitions.filter(use="race").order_by("pk").values_list("pk", "rematch"):
        while pk not in inherited:
            if (code := new_code()) not in taken:
                taken.add(code)
                inherited[pk] = every_series.create(code=code)
        inherited[rematch] = inherited[pk]
        competitions.filter(pk=pk).update(series=inherited[pk])


class Migration(migrations.Migration):
    dependencies = [("competitions", "0007_series")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
