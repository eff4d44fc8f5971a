"""Which campaign is bound to a thread, channel, category or server, and who may change that."""

from functools import partial

from bot.core.context import Context
from bot.core.timers import start_missing_timers
from bot.db import campaigns
from bot.db.campaigns import GRACE_PERIOD_DAYS, CampaignSummary
from bot.db.records import GUILD_SCOPE_ID
from rules.errors import UserError

MAX_ACTIVE_CAMPAIGNS, MAX_STORED_CAMPAIGNS = 25, 50
SCOPE_LABELS = {
    "thread": "This thread or post",
    "channel": "This channel",
    "category": "This category",
    "server": "The whole server",
}


def load_summaries(ctx: Context) -> list[CampaignSummary]:
    """Return the server's campaigns, including deleted ones and staged imports."""
    return ctx.load_once(
        "campaigns", partial(campaigns.list_guild_campaigns, ctx.repository, ctx.channel_scope.guild_id)
    )


def list_campaigns(ctx: Context, *, deleted: bool = False) -> list[CampaignSummary]:
    """Return the active campaigns, or the deleted ones. A staged import is neither."""
    confirmed = [summary for summary in load_summaries(ctx) if summary.import_expires_at is None]
    return [summary for summary in confirmed if (summary.deleted_at is not None) == deleted]


def find_current_campaign(ctx: Context) -> CampaignSummary | None:
    """Return the campaign in effect in the interaction's channel, according to `load_summaries`."""
    return find_effective_campaign(ctx, resolve_scope(ctx, None))


def can_manage_campaign(ctx: Context, summary: CampaignSummary) -> bool:
    return ctx.can_manage_server or ctx.game.user_id in summary.gm_user_ids


def list_manageable_campaigns(ctx: Context, *, deleted: bool) -> list[CampaignSummary]:
    """Return the result of `list_campaigns`, limited to those that the user may manage."""
    return [summary for summary in list_campaigns(ctx, deleted=deleted) if can_manage_campaign(ctx, summary)]


def require_capacity(ctx: Context, *, added_active: int = 1, added_stored: int = 1) -> None:
    active_count = len(list_campaigns(ctx))
    if active_count + added_active > MAX_ACTIVE_CAMPAIGNS:
        raise UserError(f"A server plays at most {MAX_ACTIVE_CAMPAIGNS} campaigns. Delete one first.")
    if added_stored and active_count + len(list_campaigns(ctx, deleted=True)) + added_stored > MAX_STORED_CAMPAIGNS:
        raise UserError(
            f"A server keeps at most {MAX_STORED_CAMPAIGNS} campaigns, "
            f"counting those deleted in {GRACE_PERIOD_DAYS} days."
        )


def resolve_scope(ctx: Context, scope: str | None) -> str:
    """Return `scope`, or by default the narrowest: the thread inside one, and otherwise the channel."""
    return scope or next(iter(_get_scope_ids(ctx)))


def _get_scope_ids(ctx: Context) -> dict[str, int]:
    """Return the id of each scope that contains the interaction, narrowest first."""
    thread_id, channel_id, category_id = ctx.channel_scope.scope_ids
    scope_ids = {"thread": thread_id if thread_id != channel_id else 0, "channel": channel_id, "category": category_id}
    return {scope: scope_id for scope, scope_id in scope_ids.items() if scope_id} | {"server": GUILD_SCOPE_ID}


def _require_scope_id(ctx: Context, scope: str) -> int:
    if scope not in (scope_ids := _get_scope_ids(ctx)):
        raise UserError("This channel is in no category." if scope == "category" else f"This is not a {scope}.")
    return scope_ids[scope]


def find_bound_campaign(ctx: Context, scope: str) -> CampaignSummary | None:
    """Return the campaign bound to `scope` itself."""
    scope_id = _require_scope_id(ctx, scope)
    return next((summary for summary in list_campaigns(ctx) if scope_id in summary.scope_ids), None)


def find_effective_campaign(ctx: Context, scope: str) -> CampaignSummary | None:
    """Return the campaign bound to `scope`, or else to the nearest scope that contains it."""
    _require_scope_id(ctx, scope)
    scopes = list(_get_scope_ids(ctx))
    enclosing_scopes = scopes[scopes.index(scope) :]
    return next(filter(None, map(partial(find_bound_campaign, ctx), enclosing_scopes)), None)


def can_bind_scope(ctx: Context, scope: str) -> bool:
    effective, active = find_effective_campaign(ctx, scope), list_campaigns(ctx)
    return not active or any(can_manage_campaign(ctx, summary) for summary in ([effective] if effective else active))


def require_bind_permission(ctx: Context, scope: str) -> None:
    if not can_bind_scope(ctx, scope):
        raise UserError("Only a GM of the campaign now played there, or someone with Manage Server, can do that.")


def bind_campaign(ctx: Context, campaign_id: str, scope: str) -> str:
    """Bind `campaign_id` to `scope`, or to the server if it is the only campaign. Returns the bound scope's label."""
    require_bind_permission(ctx, scope)
    scopes = [scope]
    if all(summary.id == campaign_id for summary in list_campaigns(ctx)):
        # A thread keeps its own binding too, so that the server's default can change without displacing its game.
        scopes = ["thread", "server"] if scope == "thread" else ["server"]
    ctx.write_batch.statements.append(campaigns.build_restore_statement(campaign_id))
    start_missing_timers(ctx, campaign_id)
    for bound_scope in scopes:
        ctx.write_batch.statements += campaigns.build_bind_statements(
            ctx.channel_scope.guild_id, _require_scope_id(ctx, bound_scope), campaign_id
        )
    return SCOPE_LABELS[scopes[-1]].lower()


def describe_displacement(ctx: Context, displaced: CampaignSummary, scope: str, subject: str) -> str:
    """Describe the effect on `displaced`, called `subject` in the text, when another campaign is bound to `scope`."""
    is_only_scope = displaced.scope_ids == [_require_scope_id(ctx, scope)]
    result = "will have no channel" if is_only_scope else "stays in its other channels"
    return f"{subject} leaves {SCOPE_LABELS[scope].lower()}, and {result}. /campaign use brings it back."
