"""Runs `threefall` with settings that no variable reaches: `launcher.py JSON PYTHON manage.py`."""

import json
import sys
from importlib import import_module
from pathlib import Path


def with_settings(**settings):
    """A `Site.launcher`."""
    return (sys.executable, __file__, json.dumps(settings, default=str))


if __name__ == "__main__":
    _, settings, _, *sys.argv = sys.argv
    sys.path[0] = str(Path(sys.argv[0]).parent)
    vars(import_module("config.settings")).update(json.loads(settings))
    import_module("config.cli").main()
