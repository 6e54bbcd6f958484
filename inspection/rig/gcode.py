"""A scan plan as a program for the machine, in the words that RS-274 controls have in common."""

from inspection.rig.paths import Layout


def program(layout: Layout, stop_code: int = 0) -> str:
    """It moves only X and Y, always at the feed. No name goes into it, as a control could read one as a command."""
    lines = ["%", f"(SCAN OF {len(layout.stops)} STOPS)", "G21", "G17", "G90", "G94", "G40"]
    for x, y in layout.stops:
        lines += [f"G1 X{x + 0.0:.3f} Y{y + 0.0:.3f} F{layout.feed:.1f}", f"M{stop_code}"]
    return "\n".join([*lines, "M30", "%", ""])
