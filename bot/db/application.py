"""Binding a database to one Discord application, since another one's guild list would start wrong purges."""

from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from bot.db.models import GUILD_TABLE, SETTING_TABLE
from bot.db.records import WriteBatch
from bot.db.repository import Repository

_SETTING_KEY = "application_id"
SELECT_APPLICATION_ID = select(SETTING_TABLE.c.value).where(SETTING_TABLE.c.key == _SETTING_KEY)
# These rows may describe another application. Without them, a guild that the new one is not in is never purged.
_DELETE_MEMBERSHIPS = GUILD_TABLE.delete().where(GUILD_TABLE.c.left_at.is_(None))


class ApplicationMismatchError(Exception):
    """The database is bound to the application `stored_id`, but the token belongs to `token_id`."""

    def __init__(self, stored_id: int, token_id: int) -> None:
        super().__init__(
            f"This database belongs to application {stored_id}, but DISCORD_TOKEN is for application {token_id}. "
            f"Use the right token or another database, or run `voidfarer change-application {token_id}`."
        )


async def verify_application(repository: Repository, application_id: int) -> None:
    """Bind an unbound database to `application_id`. Raises ApplicationMismatchError if it is bound to another."""
    if not await repository.fetch_rows(SELECT_APPLICATION_ID):
        insert = SETTING_TABLE.insert().values(key=_SETTING_KEY, value=str(application_id))
        with suppress(IntegrityError):  # another process has bound it first
            await repository.save_batch(WriteBatch(statements=[insert, _DELETE_MEMBERSHIPS]))
    [(stored_id,)] = await repository.fetch_rows(SELECT_APPLICATION_ID)
    if int(stored_id) != application_id:
        raise ApplicationMismatchError(int(stored_id), application_id)


async def set_application(repository: Repository, application_id: int) -> None:
    """Bind the database to `application_id`, replacing any earlier binding."""
    delete = SETTING_TABLE.delete().where(SETTING_TABLE.c.key == _SETTING_KEY)
    insert = SETTING_TABLE.insert().values(key=_SETTING_KEY, value=str(application_id))
    await repository.save_batch(WriteBatch(statements=[delete, insert, _DELETE_MEMBERSHIPS]))
