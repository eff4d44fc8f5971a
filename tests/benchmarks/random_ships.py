"""Checks random ships under every choice of books: `python -m tests.benchmarks.random_ships`."""

from itertools import combinations
from time import process_time

from rules.books import Book
from rules.dice import Dice
from rules.ships import generator, validation

if __name__ == "__main__":
    dice, ship_count, start_time = Dice(0), 0, process_time()
    for books in (frozenset(books) for size in range(len(Book) + 1) for books in combinations(Book, size)):
        for budget in range(20, 100, 3):
            for role in generator.load_npc_ship_tables().rows:
                ship = generator.generate_ship(dice, budget, role.id, books=books)
                assert not validation.list_validation_errors(ship, budget), ship
                ship_count += 1
    print(f"{ship_count} legal ships in {process_time() - start_time:.1f} s of CPU")
