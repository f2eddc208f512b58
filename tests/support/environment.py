"""Loaded by pytest before Django, so that the tests never touch a real site's data or settings."""

import atexit
import gc
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("THREEFALL_") or name == "EMAIL_URL"]:
    del os.environ[name]

os.environ["THREEFALL_DATA_DIR"] = tempfile.mkdtemp(prefix="threefall-tests-")
atexit.register(shutil.rmtree, os.environ["THREEFALL_DATA_DIR"], ignore_errors=True)

gc.set_threshold(50_000)  # As the `threefall` command does.
