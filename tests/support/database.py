"""Inserts campaigns directly through a Repository."""

from bot.db import campaigns, journal
from bot.db.records import GUILD_SCOPE_ID, WriteBatch


async def insert_campaign(repository, guild_id, gm_user_id=1):
    """Save a new campaign that is bound to the whole guild `guild_id`, and return its id."""
    batch = WriteBatch()
    loaded_campaign = journal.record_new_campaign(batch, guild_id, gm_user_id, can_manage_server=True)
    batch.statements += campaigns.build_bind_statements(guild_id, GUILD_SCOPE_ID, loaded_campaign.campaign_id)
    await repository.save_batch(batch)
    return loaded_campaign.campaign_id
