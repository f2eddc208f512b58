from collections.abc import Iterator
from functools import cache
from typing import Any, NoReturn

from servestatic.storage import CompressedManifestStaticFilesStorage


class StaticFiles(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Hashed, compressed copies of the static files, with the imports between modules rewritten."""

    support_js_module_import_aggregation = True
    max_post_process_passes = 12  # Each level of imports takes a pass.

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.url = cache(super().url)  # A page asks for dozens.

    def get_modified_time(self, name: str) -> NoReturn:
        """Makes collectstatic copy every file: a changed one can be older than its last copy."""
        raise NotImplementedError

    def post_process(self, paths: dict[str, Any], *args: Any, **options: Any) -> Iterator[Any]:
        # htmx's extensions, which no page uses, mention imports that are not files.
        unused = "django_htmx/ext/"
        used = {name: path for name, path in paths.items() if unused not in self.clean_name(name)}
        yield from super().post_process(used, *args, **options)
