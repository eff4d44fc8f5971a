"""The database tables. A change here needs a migration in `migrations/versions`."""

from typing import ClassVar

from sqlalchemy import BigInteger, Index, Text
from sqlmodel import Field, SQLModel


class CampaignRow(SQLModel, table=True):
    """A campaign and its guild. `deleted_at` is set from its deletion until it is restored or purged."""

    __tablename__: ClassVar[str] = "campaign"

    id: str = Field(primary_key=True)
    guild_id: int = Field(sa_type=BigInteger, index=True)
    deleted_at: int | None = Field(sa_type=BigInteger)  # Unix seconds, like the other times
    created_at: int | None = Field(sa_type=BigInteger)
    import_expires_at: int | None = Field(sa_type=BigInteger)  # set while it is an unconfirmed import


class SettingRow(SQLModel, table=True):
    """A value that belongs to the whole installation."""

    __tablename__: ClassVar[str] = "setting"

    key: str = Field(primary_key=True)
    value: str


class GuildRow(SQLModel, table=True):
    """A guild that the bot has been a member of. `left_at` is None while it is a member."""

    __tablename__: ClassVar[str] = "server"

    guild_id: int = Field(primary_key=True, sa_type=BigInteger, sa_column_kwargs={"autoincrement": False})
    left_at: int | None = Field(sa_type=BigInteger)


class ChannelBindingRow(SQLModel, table=True):
    """Binds a campaign to `place_id`: a channel id, a category id or `GUILD_SCOPE_ID`."""

    __tablename__: ClassVar[str] = "place"

    guild_id: int = Field(primary_key=True, sa_type=BigInteger)
    place_id: int = Field(primary_key=True, sa_type=BigInteger)
    campaign_id: str


class EntityRow(SQLModel, table=True):
    """An entity, with the columns of `IndexFields` and `EntityRecord`.

    `body` is the last column, so a search does not have to read past it.
    """

    __tablename__: ClassVar[str] = "thing"
    __table_args__ = (
        Index("thing_by_age", "campaign_id", "kind", "position"),
        Index("thing_by_open", "campaign_id", "kind", "open", "position"),
        Index("thing_by_parent", "campaign_id", "kind", "parent", "position"),
        Index("thing_by_resident", "campaign_id", "resident"),
        Index("thing_by_waiting", "campaign_id", "waiting", "position"),
    )

    campaign_id: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    position: int = Field(sa_type=BigInteger)  # increases in creation order
    name: str
    public: bool
    open: bool
    waiting: bool
    parent: str
    resident: bool
    version: int
    revision: int
    undone_at: int
    stamp: int
    body: str | None = Field(sa_type=Text)


class JournalRow(SQLModel, table=True):
    """The journal entry of one action. `facts` holds its log events and `restore` its undo records, as JSON.

    `number` is unique in a campaign, so if two processes act on the same state only one can commit.
    """

    __tablename__: ClassVar[str] = "journal"
    __table_args__ = (Index("journal_by_public_number", "campaign_id", "public_number"),)

    campaign_id: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    public: bool  # has at least one non-secret log event
    undone: bool
    user_id: int | None = Field(sa_type=BigInteger)
    time: int = Field(sa_type=BigInteger)  # Unix seconds
    day: int
    title: str
    facts: str = Field(sa_type=Text)
    restore: str | None = Field(sa_type=Text)
    public_number: int | None  # counts only public entries, so that players see no gap where a secret one is


class JournalIndexRow(SQLModel, table=True):
    """The search terms of one full block of journal entries; see `bot.db.journal_terms`. It can be rebuilt."""

    __tablename__: ClassVar[str] = "journal_index"

    campaign_id: str = Field(primary_key=True)
    block_number: int = Field(primary_key=True)
    public_terms: str = Field(sa_type=Text)  # of public log events only
    gm_terms: str = Field(sa_type=Text)


class LiveMessageRow(SQLModel, table=True):
    """The Discord message that holds an entity's live screen. `dependencies` is its tokens, separated by spaces."""

    __tablename__: ClassVar[str] = "live_message"

    campaign_id: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    channel_id: int = Field(sa_type=BigInteger)
    message_id: int = Field(sa_type=BigInteger)
    dependencies: str = Field(sa_type=Text)


class DueTimeRow(SQLModel, table=True):
    """The reminder and deadline timer of one waiting entity. It can outlive the wait, so the scheduler checks both."""

    __tablename__: ClassVar[str] = "due_time"
    __table_args__ = (Index("due_time_by_due_at", "due_at"),)

    campaign_id: str = Field(primary_key=True)
    kind: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    # The `ChannelScope` of the action that started the timer
    guild_id: int = Field(sa_type=BigInteger)
    channel_id: int = Field(sa_type=BigInteger)
    parent_id: int = Field(sa_type=BigInteger)
    category_id: int = Field(sa_type=BigInteger)
    started_at: int = Field(sa_type=BigInteger)
    due_at: int | None = Field(sa_type=BigInteger)  # when the scheduler next evaluates the row; None for never
    is_reminded: bool
    claim_token: str  # identifies the scheduler run that holds the row
    attempt_count: int  # consecutive claims without success
    failure: str  # a `DeliveryFailure`, or empty


DUE_TIME_TABLE = SQLModel.metadata.tables["due_time"]
LIVE_MESSAGE_TABLE = SQLModel.metadata.tables["live_message"]
CAMPAIGN_TABLE, GUILD_TABLE, BINDING_TABLE, ENTITY_TABLE, JOURNAL_TABLE, SETTING_TABLE = (
    SQLModel.metadata.tables[name] for name in ("campaign", "server", "place", "thing", "journal", "setting")
)
JOURNAL_INDEX_TABLE = SQLModel.metadata.tables["journal_index"]
