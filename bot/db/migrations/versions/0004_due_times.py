"""The due times of reminders and deadlines. The table starts empty, so an upgrade sends no reminder."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    """Add the `due_time` table."""
    op.create_table(
        "due_time",
        sa.Column("campaign_id", sa.String, primary_key=True),
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("parent_id", sa.BigInteger, nullable=False),
        sa.Column("category_id", sa.BigInteger, nullable=False),
        sa.Column("started_at", sa.BigInteger, nullable=False),
        sa.Column("due_at", sa.BigInteger),
        sa.Column("is_reminded", sa.Boolean, nullable=False),
        sa.Column("claim_token", sa.String, nullable=False),
        sa.Column("attempt_count", sa.Integer, nullable=False),
        sa.Column("failure", sa.String, nullable=False),
    )
    op.create_index("due_time_by_due_at", "due_time", ["due_at"])
