#!/usr/bin/env python
"""The `threefall` command, for use inside a checkout."""

if __name__ == "__main__":
    from config.cli import main

    main()
