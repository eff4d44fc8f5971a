"""Times the sheet parser, and reports input on which its time grows faster than the input's length.

Run it with `uv run python -m tests.benchmarks.sheets`.
"""

import contextlib
import time

from rules.errors import UserError
from rules.sheets.parser import MAX_TEXT_LENGTH, parse_sheets
from tests.support.sheets import PLAYER_SHEET

PREFIXES = ("", "Skills: ", "Talents: ", "Weapons: ", "Armour: ", "WS: 1", "XP: ", "Name: ")
UNITS = (
    " ", "\n", "(", "[", "(a", "(a)", "a", "a ", "a,", "a\n", "1", "1 ", "11 ", "1,", "-", "|", "a|b\n", ".", "WS ",
    "WS 1 ", "1d10 ", "+1", "<b ", "either a or ", "Dodge ", "Dodge,\n", "Name|WS\n", "Jaded\n",
    "WS BS S T Ag Int 1 1 1 1 1 1 ",
)  # fmt: skip


def measure_seconds(text):
    start = time.process_time()
    with contextlib.suppress(UserError):
        parse_sheets(text)
    return time.process_time() - start


def main():
    measure_seconds(PLAYER_SHEET)
    print(f"A player's sheet: {measure_seconds(PLAYER_SHEET) * 1000:.1f} ms")
    length, slowest = MAX_TEXT_LENGTH - 20, (0.0, "")
    for prefix in PREFIXES:
        for unit in UNITS:
            seconds = measure_seconds(prefix + unit * (length // len(unit)))
            slowest = max(slowest, (seconds, prefix + unit))
            if seconds > 0.1 and seconds > 7 * measure_seconds(prefix + unit * (length // 4 // len(unit))):
                print(f"Superlinear: {prefix!r} + {unit!r}, {seconds:.2f} s", flush=True)
    print(f"The slowest input of {MAX_TEXT_LENGTH:,} characters: {slowest[1]!r}, {slowest[0]:.2f} s")


if __name__ == "__main__":
    main()
