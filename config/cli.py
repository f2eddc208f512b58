"""The `threefall` command: Django's management commands on Threefall's settings."""

import os


def main() -> None:
    # Imported here because search workers import this module too, and have no use for Django.
    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    execute_from_command_line()
