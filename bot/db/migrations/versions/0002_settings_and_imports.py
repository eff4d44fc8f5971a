"""Installation settings, staged imports, campaign creation times and the players' log numbers."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    """Add the `setting` table and the new campaign and journal columns, and backfill existing rows."""
    op.create_table(
        "setting", sa.Column("key", sa.String, primary_key=True), sa.Column("value", sa.String, nullable=False)
    )
    op.add_column("campaign", sa.Column("created_at", sa.BigInteger))
    op.add_column("campaign", sa.Column("import_expires_at", sa.BigInteger))
    op.execute(
        "UPDATE campaign SET created_at = (SELECT time FROM journal WHERE campaign_id = campaign.id AND number = 1)"
    )
    op.add_column("journal", sa.Column("public_number", sa.Integer))
    op.execute("""
        UPDATE journal SET public_number = ranked.ordinal
        FROM (
            SELECT campaign_id, number, row_number() OVER (PARTITION BY campaign_id ORDER BY number) AS ordinal
            FROM journal WHERE public
        ) AS ranked
        WHERE journal.campaign_id = ranked.campaign_id AND journal.number = ranked.number
    """)
    op.drop_index("journal_by_public", "journal")
    op.create_index("journal_by_public_number", "journal", ["campaign_id", "public_number"])
