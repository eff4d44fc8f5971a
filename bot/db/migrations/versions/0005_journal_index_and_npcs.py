"""The journal's search index, and NPC entities for the dynasty's Peers, Rivals and Good Reputations."""

import sqlalchemy as sa
from alembic import op

from bot.db.columns import get_index_columns
from bot.db.journal_index import build_block_query
from bot.db.journal_terms import BLOCK_SIZE, BlockBuilder
from rules.endeavours.standing import DynastyStanding

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    """Add and fill the `journal_index` table, and split the `standing` entities."""
    index_table = op.create_table(
        "journal_index",
        sa.Column("campaign_id", sa.String, primary_key=True),
        sa.Column("block_number", sa.Integer, primary_key=True),
        sa.Column("public_terms", sa.Text, nullable=False),
        sa.Column("gm_terms", sa.Text, nullable=False),
    )
    connection = op.get_bind()
    _index_journals(connection, index_table)
    _extract_npcs(connection)


def _index_journals(connection: sa.Connection, index_table: sa.Table) -> None:
    last_numbers = connection.execute(sa.text("SELECT campaign_id, max(number) FROM journal GROUP BY campaign_id"))
    for campaign_id, last_number in last_numbers.all():
        for block_number in range(last_number // BLOCK_SIZE):
            builder = BlockBuilder()
            try:
                for row in connection.execute(build_block_query(campaign_id, block_number)).all():
                    builder.add_entry(*row)
            except ValueError:  # one campaign's corrupt entry must not prevent start-up
                continue
            key = {"campaign_id": campaign_id, "block_number": block_number}
            connection.execute(index_table.insert(), key | builder.encode_columns())


def _extract_npcs(connection: sa.Connection) -> None:
    table = sa.Table("thing", sa.MetaData(), autoload_with=connection)
    is_standing = table.c.kind == DynastyStanding.kind
    for row in connection.execute(table.select().where(is_standing, table.c.body.is_not(None))).mappings().all():
        try:
            standing = DynastyStanding.deserialize(row["body"], row["version"])
        except ValueError:  # `/campaign check` reports the unreadable row
            continue
        for npc in standing.extract_entities():
            columns = {"kind": npc.kind, "id": npc.id, "version": npc.version, "body": npc.model_dump_json()}
            connection.execute(table.insert(), {**row, **columns, **get_index_columns(npc.get_index_fields())})
        update = table.update().where(is_standing, table.c.campaign_id == row["campaign_id"])
        connection.execute(update.values(body=standing.model_dump_json(), version=standing.version))
    # Undoing these entries would restore a `standing` body from before the split.
    connection.execute(
        sa.text("UPDATE journal SET restore = NULL WHERE restore LIKE :pattern"), {"pattern": '%"kind":"standing"%'}
    )
