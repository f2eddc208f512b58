from servestatic.storage import CompressedManifestStaticFilesStorage


class StaticFiles(CompressedManifestStaticFilesStorage):
    """Hashed, compressed copies of the static files, with the imports between modules rewritten."""

    support_js_module_import_aggregation = True
