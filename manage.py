#!/usr/bin/env python
"""The same program as ``workshop-twin``."""

from workshop_twin.cli import main

if __name__ == "__main__":
    main()
