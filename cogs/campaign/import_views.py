"""`/campaign import`: validates a file, stages it, and binds it to a scope after confirmation."""

import contextlib
import secrets
import time
from dataclasses import dataclass

import discord

from bot.core import custom_id
from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.timers import start_missing_timers
from bot.db import campaigns, imports
from bot.db.campaigns import GRACE_PERIOD_DAYS, CampaignSummary
from bot.db.engine import DATABASE_ERRORS
from bot.db.records import WriteBatch
from bot.export.archive.limits import MAX_UPLOAD_BYTES
from bot.export.archive.reader import ArchiveReader
from bot.export.file_jobs import JobType, get_file_jobs, run_steps
from bot.ui import (
    DANGER,
    PRIMARY,
    Accent,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    format_count,
    format_mention,
    format_subtext,
)
from cogs.campaign import scopes
from rules.crew import Role
from rules.errors import UserError
from rules.models import Campaign

_EXPIRY_MARGIN_SECONDS = 60  # so that a confirmation cannot race with the purge
_IMPORTED_MESSAGE = "Imported. /campaign status shows what is waiting."


@dataclass(frozen=True)
class _ImportArgument(CompositeArgument):
    imported_id: str
    current_id: str | None = None  # None in a Keep both button that release 1.0 posted


def start_import(ctx: Context, file: discord.Attachment) -> Response:
    """Stage `file`. Bind it to the channel if that has no campaign, and otherwise return a confirmation prompt."""
    scope = scopes.resolve_scope(ctx, None)
    scopes.require_bind_permission(ctx, scope)
    scopes.require_capacity(ctx, added_active=0 if scopes.find_current_campaign(ctx) else 1)
    if file.size > MAX_UPLOAD_BYTES:
        raise UserError(f"That file is {file.size / 2**20:.1f} MiB. The limit is {MAX_UPLOAD_BYTES >> 20} MiB.")
    campaign_id = secrets.token_hex(8)
    reader = ctx.await_unlocked(_stage_import(ctx, file, campaign_id))
    imported, rows = _require_staged_import(ctx, campaign_id), reader.rows
    record_text = format_count(rows.entity_count, "record")
    size_text = f"{record_text} and {format_count(rows.log_entries.row_count, 'log entry', 'log entries')}"
    warning = None
    if reader.repairable_count:
        problem_text = format_count(reader.repairable_count, "problem")
        warning = f"It has {problem_text} to repair. Run /campaign check once it is in play."
    if current := scopes.find_current_campaign(ctx):
        return _build_import_prompt(ctx, imported, current, [f"The file has {size_text}.", warning])
    scopes.require_capacity(ctx)
    if warning:
        ctx.add_followup(PrivateScreen(warning, accent=Accent.SECRET))
    location = scopes.bind_campaign(ctx, campaign_id, scope)
    return PublicScreen(t"**{imported.name}** is imported, and is played in {location}.", format_subtext(size_text))


async def _stage_import(ctx: Context, file: discord.Attachment, campaign_id: str) -> ArchiveReader:
    """Validate `file` and store it as the server's only staged import. The caller has released the server's lock."""
    repository, guild_id, user_id = ctx.repository, ctx.channel_scope.guild_id, ctx.game.user_id
    assert ctx.guild_lock
    async with get_file_jobs(repository).acquire_slot(JobType.IMPORT, guild_id, user_id):
        reader = ArchiveReader()
        await run_steps(reader.read(await file.read()))
        campaign = reader.rows.campaign
        if user_id not in campaign.gms:
            campaign.gms, campaign.provisional_gm = [*campaign.gms, user_id], False
        async with ctx.guild_lock:  # so that the earlier import is not confirmed while it expires
            await repository.save_batch(WriteBatch(statements=imports.build_staging_statements(guild_id, campaign_id)))
        try:
            await imports.erase_expired_imports(repository, guild_id)
            await imports.write_import(repository, guild_id, campaign_id, reader.rows)
        except Exception:
            with contextlib.suppress(*DATABASE_ERRORS):  # the purge erases it once the database is back
                await imports.expire_import(repository, campaign_id)
                await imports.erase_expired_imports(repository, guild_id)
            raise
    return reader


def _build_import_prompt(
    ctx: Context, imported: CampaignSummary, current: CampaignSummary, details: ScreenPart
) -> PrivateScreen:
    scope, campaign = scopes.resolve_scope(ctx, None), ctx.game.campaign
    argument = _ImportArgument(imported.id, current.id)
    consequence = scopes.describe_displacement(ctx, current, scope, "The current campaign")
    return PrivateScreen(
        t"### Import {imported.name}?",
        t"The import is on day {imported.day:,}. **{current.name}** is played here now, and is on day {current.day:,}.",
        details,
        t"- **Keep both** plays the import here. {consequence}",
        t"- **Replace** deletes the current campaign. "
        t"/campaign restore brings it back within {GRACE_PERIOD_DAYS} days.",
        format_subtext(f"The import is discarded if you do not choose within {imports.IMPORT_TTL_HOURS} hours."),
        _keep_both_campaigns.build_button(campaign, "Keep both", argument, style=PRIMARY),
        _replace_campaign.build_button(campaign, "Replace", argument, style=DANGER),
        _cancel_import.build_button(campaign, "Cancel", imported.id),
        accent=Accent.SECRET,
    )


def _find_staged_import(ctx: Context, campaign_id: str) -> CampaignSummary | None:
    """Return the unexpired staged import `campaign_id`. Release 1.0 staged it without `import_expires_at`."""
    for summary in scopes.load_summaries(ctx):
        if summary.id == campaign_id and summary.deleted_at is not None and scopes.can_manage_campaign(ctx, summary):
            expires_at = summary.import_expires_at
            return summary if expires_at is None or expires_at > time.time() + _EXPIRY_MARGIN_SECONDS else None
    return None


def _require_staged_import(ctx: Context, campaign_id: str) -> CampaignSummary:
    if imported := _find_staged_import(ctx, campaign_id):
        return imported
    raise UserError(
        "That import is finished, has expired, or was replaced by a later one. "
        "See /campaign use, or import the file again."
    )


@control_handler("campaign.import_beside", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _keep_both_campaigns(ctx: Context, _: Campaign, argument: _ImportArgument) -> Response:
    imported, scope = _require_staged_import(ctx, argument.imported_id), scopes.resolve_scope(ctx, None)
    scopes.require_bind_permission(ctx, scope)
    displaced = scopes.find_current_campaign(ctx)
    if displaced and argument.current_id not in (None, displaced.id):
        return _build_import_prompt(ctx, imported, displaced, "The campaign here has changed, so choose again.")
    scopes.require_capacity(ctx, added_stored=int(imported.import_expires_at is not None))
    location = scopes.bind_campaign(ctx, imported.id, scope)
    ctx.add_followup(PublicScreen(t"**{imported.name}** is imported, and is played in {location}."))
    return PrivateScreen(_IMPORTED_MESSAGE)


@control_handler("campaign.import_over", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _replace_campaign(ctx: Context, _: Campaign, argument: _ImportArgument) -> Response:
    imported, replaced = _require_staged_import(ctx, argument.imported_id), scopes.find_current_campaign(ctx)
    if replaced is None or replaced.id != argument.current_id or not scopes.can_manage_campaign(ctx, replaced):
        raise UserError("The campaign that you meant to replace is no longer yours here. Import the file again.")
    scopes.require_capacity(ctx, added_active=0, added_stored=int(imported.import_expires_at is not None))
    ctx.write_batch.statements += [
        *campaigns.build_delete_statements(ctx.channel_scope.guild_id, replaced.id),
        campaigns.build_restore_statement(imported.id),
    ]
    start_missing_timers(ctx, imported.id)
    for scope_id in replaced.scope_ids:
        ctx.write_batch.statements += campaigns.build_bind_statements(ctx.channel_scope.guild_id, scope_id, imported.id)
    ctx.add_followup(
        PublicScreen(
            t"{format_mention(ctx.game.user_id)} has replaced **{replaced.name}** "
            t"with the imported **{imported.name}**."
        )
    )
    return PrivateScreen(_IMPORTED_MESSAGE)


@control_handler("campaign.import_cancel", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _cancel_import(ctx: Context, _: Campaign, imported_id: str = "") -> Response:
    if imported := _find_staged_import(ctx, imported_id or _read_released_import_id(ctx.interaction.message)):
        ctx.await_result(imports.expire_import(ctx.repository, imported.id))
        ctx.await_unlocked(imports.erase_expired_imports(ctx.repository, ctx.channel_scope.guild_id))
    return PrivateScreen("The import is cancelled. Nothing was replaced.")


def _read_released_import_id(message: discord.Message | None) -> str:
    """The Cancel button of release 1.0 has no argument, but the Keep both button beside it has the import's id."""
    for item in discord.ui.LayoutView.from_message(message).walk_children() if message else ():
        parsed_id = custom_id.parse_custom_id(getattr(item, "custom_id", None) or "")
        if parsed_id and parsed_id.control_name == _keep_both_campaigns.name:
            return parsed_id.argument
    return ""
