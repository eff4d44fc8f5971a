"""Times searches of a journal of 100,000 entries, and the cost of the index to saved actions.

uv run python -m tests.benchmarks.log_search DATABASE_URL
"""

import asyncio
import random
import statistics
import sys
import time
from itertools import batched

from bot.db.journal_search import JournalSearch
from bot.db.journal_terms import BLOCK_SIZE
from bot.db.records import EVENTS_ADAPTER, LoadedCampaign, WriteBatch
from rules.log_events import NoteEvent
from tests.support.repositories import open_repository

ENTRY_COUNT = 100_000
SEARCHES = ("absent", "needle", "watch", "even odd")  # the last two words are common, but never in one entry


def build_rows(campaign_id, numbers):
    for number in numbers:
        words = [f"word{int(random.paretovariate(0.4)) % 5_000}" for _ in range(12)]
        text = " ".join([*words, "odd" if number % 2 else "even", "needle" * (number == 7)])
        facts = EVENTS_ADAPTER.dump_json([NoteEvent(text=text)]).decode()
        row = {"campaign_id": campaign_id, "number": number, "public": True, "public_number": number, "undone": False}
        yield row | {"user_id": 1, "time": 0, "day": 0, "title": "A long watch", "facts": facts, "restore": None}


async def run_benchmark(url):
    random.seed(1)
    campaign_id, save_times = f"benchmark{time.time_ns()}", []
    async with open_repository(url) as repository:
        for numbers in batched(range(1, ENTRY_COUNT - BLOCK_SIZE + 1), 5_000, strict=False):
            await repository.save_batch(WriteBatch(journal_rows=list(build_rows(campaign_id, numbers))))
        for row in build_rows(campaign_id, range(ENTRY_COUNT - BLOCK_SIZE + 1, ENTRY_COUNT + 1)):
            start_time = time.perf_counter()
            await repository.save_batch(WriteBatch(journal_rows=[row]))
            save_times.append((time.perf_counter() - start_time) * 1000)
            if row["number"] % BLOCK_SIZE == 0:
                print(f"The save that fills a block: {save_times[-1]:.1f} ms")
        print(f"The median save: {statistics.median(save_times):.1f} ms")
        for text in SEARCHES:
            search_times = []
            for _ in range(7):
                start_time = time.perf_counter()
                search = JournalSearch(repository, LoadedCampaign(campaign_id, ENTRY_COUNT), include_secrets=False)
                numbers = await search.find_numbers([[word] for word in text.split()])
                await search.load_entries(numbers[::-1], 7)
                search_times.append((time.perf_counter() - start_time) * 1000)
            print(f"{text}: {len(numbers):,} matches, median {statistics.median(search_times):.0f} ms")


if __name__ == "__main__":
    asyncio.run(run_benchmark(sys.argv[1]))
