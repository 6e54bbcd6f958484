"""Every page, API call and command at the usual size and at ten times it: ``python -m benchmarks.routes [NAME…]``.

It prints the CPU time and queries of the slowest, and of all whose queries grow. Names choose routes by a part of
theirs, and ``all`` lists every one. It works in a database of its own.
"""

import sys

from benchmarks.homes import in_new_twin


def main() -> None:
    in_new_twin("routes_cases", "measure", *sys.argv[1:])


if __name__ == "__main__":
    main()
