"""Runs `threefall` in another language: `launcher.py CODE LOCALE_FOLDER PYTHON manage.py ...`."""

import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    _, code, folder, _, *sys.argv = sys.argv
    sys.path[0] = str(Path(sys.argv[0]).parent)
    settings = import_module("config.settings")
    settings.LANGUAGE_CODE, settings.LANGUAGES = code, [(code, code)]
    settings.LOCALE_PATHS = [folder]
    import_module("config.cli").main()
