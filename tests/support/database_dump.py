"""A text dump of the saved campaigns, for tests that compare or search all of it."""

from bot.db.models import BINDING_TABLE, ENTITY_TABLE, JOURNAL_TABLE


async def dump_database(harness):
    tables = ENTITY_TABLE, JOURNAL_TABLE, BINDING_TABLE
    return str([await harness.bot.repository.fetch_rows(table.select()) for table in tables])
