"""Times parsing, previewing and rolling a small and the largest table, and refusing hostile text.

Run it with `uv run python -m tests.benchmarks.tables`.
"""

from contextlib import suppress
from time import process_time

from cogs.tables.forms import build_preview
from rules.custom_tables.parser import parse_content
from rules.custom_tables.rolling import TableRoller
from rules.errors import UserError
from tests.support.custom_tables import save_table
from tests.support.factories import create_game


def print_duration(label, function, *arguments):
    start = process_time()
    with suppress(UserError):
        function(*arguments)
    print(f"{label}: {(process_time() - start) * 1000:.1f} ms")


def main():
    game = create_game()
    for row_count in (1, 10, 1_000):
        text = "".join(
            f"{n}. Riot {n}: 1d5 decks burn. Morale -1d5; test Command -10\n" for n in range(1, row_count + 1)
        )
        print_duration(f"Parse {row_count} rows", parse_content, text)
        print_duration(f"Preview {row_count} rows", build_preview, game, parse_content(text))
        print_duration(f"Roll {row_count} rows", TableRoller(game).roll_table, save_table(game, f"T{row_count}", text))
    for fragment in ("*a", "[", "1", "|", "1,", " ", "d1 ", "[[", "-", "roll "):
        print_duration(
            f"Refuse 300,000 characters of {fragment!r}", parse_content, fragment * (300_000 // len(fragment))
        )


if __name__ == "__main__":
    main()
