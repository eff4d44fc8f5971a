"""`/crew forget-me`: erases a user's identity from every campaign in the server."""

import secrets

from bot.core.context import Context
from bot.db import journal
from bot.db.redaction import build_skill_erasure_statements, build_user_erasure_statements
from rules.campaign.creation import list_user_explorers
from rules.campaign.roles import erase_user
from rules.game import Game


def erase_user_from_campaign(ctx: Context, campaign_id: str) -> Game:
    """Add to `ctx.write_batch` the erasure of the current user from `campaign_id`, and return that campaign."""
    user_id = ctx.game.user_id
    loaded_campaign = ctx.await_result(ctx.repository.load_campaign_with_explorers(campaign_id))
    # Passing on the explorer's pending decisions can load any entity.
    snapshot = loaded_campaign.snapshot
    snapshot.is_complete = False
    snapshot.loader = lambda request: ctx.await_result(ctx.repository.load_missing(loaded_campaign, request))
    game = Game(snapshot, ctx.game.dice, operation_names=ctx.game.operation_names, timestamp=ctx.game.timestamp)
    for explorer in list_user_explorers(game, user_id):
        statements = build_skill_erasure_statements(ctx.repository, campaign_id, explorer.id)
        ctx.write_batch.statements += ctx.await_result(statements)
    erase_user(game, user_id, secrets.token_hex(16))
    journal.record_action(ctx.write_batch, loaded_campaign, game, "Someone is forgotten", is_irreversible=True)
    ctx.write_batch.statements += build_user_erasure_statements(campaign_id, user_id)
    if campaign_id == ctx.loaded_campaign.campaign_id:
        ctx.game.ping_user_ids += game.ping_user_ids
    return game


def describe_backups(retention_days: int) -> str:
    if not retention_days:
        return "Backups made by whoever hosts this bot may still hold your id and name. Ask the host for how long."
    duration = "1 day" if retention_days == 1 else f"{retention_days} days"
    return f"The bot's backups hold your id and name for up to {duration} more. Its host may keep other copies."
