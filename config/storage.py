from collections.abc import Iterator
from typing import Any

from servestatic.storage import CompressedManifestStaticFilesStorage


class StaticFiles(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Hashed, compressed copies of the static files, with the imports between modules rewritten."""

    support_js_module_import_aggregation = True

    def post_process(self, paths: dict[str, Any], *args: Any, **options: Any) -> Iterator[Any]:
        # htmx's extensions, which no page uses, mention imports that are not files.
        used = {name: path for name, path in paths.items() if "django_htmx/ext/" not in name}
        yield from super().post_process(used, *args, **options)
