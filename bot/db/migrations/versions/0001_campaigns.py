"""Initial schema: campaigns, guilds, channel bindings, entities and the journal."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    """Create the tables and their indexes."""
    op.create_table(
        "campaign",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("guild_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("deleted_at", sa.BigInteger),
    )
    op.create_table(
        "server",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("left_at", sa.BigInteger),
    )
    op.create_table(
        "place",
        sa.Column("guild_id", sa.BigInteger, primary_key=True),
        sa.Column("place_id", sa.BigInteger, primary_key=True),
        sa.Column("campaign_id", sa.String, nullable=False),
    )
    op.create_table(
        "thing",
        sa.Column("campaign_id", sa.String, primary_key=True),
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("position", sa.BigInteger, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("public", sa.Boolean, nullable=False),
        sa.Column("open", sa.Boolean, nullable=False),
        sa.Column("waiting", sa.Boolean, nullable=False),
        sa.Column("parent", sa.String, nullable=False),
        sa.Column("resident", sa.Boolean, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("undone_at", sa.Integer, nullable=False),
        sa.Column("stamp", sa.Integer, nullable=False),
        sa.Column("body", sa.Text),
        sa.Index("thing_by_age", "campaign_id", "kind", "position"),
        sa.Index("thing_by_open", "campaign_id", "kind", "open", "position"),
        sa.Index("thing_by_parent", "campaign_id", "kind", "parent", "position"),
        sa.Index("thing_by_resident", "campaign_id", "resident"),
        sa.Index("thing_by_waiting", "campaign_id", "waiting", "position"),
    )
    op.create_table(
        "journal",
        sa.Column("campaign_id", sa.String, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("public", sa.Boolean, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("user_id", sa.BigInteger),
        sa.Column("time", sa.BigInteger, nullable=False),
        sa.Column("day", sa.Integer, nullable=False),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("facts", sa.Text, nullable=False),
        sa.Column("restore", sa.Text),
        sa.Index("journal_by_public", "campaign_id", "public", "number"),
    )
