"""Screens and controls that create, switch, delete and restore a guild's campaigns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import Control, StalenessPolicy, control_handler
from bot.db import campaigns, journal
from bot.db.campaigns import GRACE_PERIOD_DAYS, CampaignSummary
from bot.ui import (
    DANGER,
    PRIMARY,
    Accent,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    format_mention,
    format_subtext,
)
from bot.ui.components import MAX_SELECT_OPTIONS
from cogs.campaign import scopes
from cogs.campaign.autocomplete import match_campaigns
from cogs.campaign.formatting import build_labels, format_campaign_list
from cogs.campaign.scopes import SCOPE_LABELS
from rules.crew import Role
from rules.errors import UserError
from rules.models import Campaign

type _ScopeCode = Literal["t", "c", "g", "s"]

_SCOPE_CODES: dict[str, _ScopeCode] = {"thread": "t", "channel": "c", "category": "g", "server": "s"}
_ID_PREFIX_LENGTH = 8


@dataclass(frozen=True)
class _SwitchArgument(CompositeArgument):
    """The confirmation of a switch. The scope and the id are abbreviated so that a whole name fits in the custom id."""

    scope_code: _ScopeCode
    displaced_id_prefix: str
    subject: str  # the id of an existing campaign, or the name of a new one

    @property
    def scope(self) -> str:
        return next(scope for scope, code in _SCOPE_CODES.items() if code == self.scope_code)


def build_campaign_list_screen(ctx: Context) -> PrivateScreen:
    summaries = scopes.list_manageable_campaigns(ctx, deleted=False)
    campaign_list = format_campaign_list(summaries, ctx.loaded_campaign.campaign_id)
    return PrivateScreen(
        t"### Your campaigns", campaign_list if summaries else "You are not the GM of any campaign in this server."
    )


def _build_selection_screen(
    ctx: Context, summaries: Sequence[CampaignSummary], select_control: Control[Campaign, str], scope: str
) -> PrivateScreen:
    options = [SelectOption(campaign_id, label) for campaign_id, label in build_labels(summaries).items()]
    return PrivateScreen(
        t"### Which campaign?",
        format_campaign_list(summaries, ctx.loaded_campaign.campaign_id),
        select_control.build_select(ctx.game.campaign, "Choose a campaign", options[:MAX_SELECT_OPTIONS], scope),
    )


def _build_switch_prompt(
    ctx: Context,
    confirm_control: Control[Campaign, _SwitchArgument],
    scope: str,
    name: str,
    subject: str,
    confirmed_id_prefix: str,
) -> PrivateScreen | None:
    """Return a prompt if binding `subject` to `scope` displaces a campaign that the user has not confirmed."""
    scopes.require_bind_permission(ctx, scope)
    # A new campaign in a channel or post without its own is the usual way to add one, so that needs no prompt.
    find_displaced = (
        scopes.find_bound_campaign if confirm_control is _confirm_creation else scopes.find_effective_campaign
    )
    displaced = find_displaced(ctx, scope)
    if displaced is None or displaced.id == subject or displaced.id[:_ID_PREFIX_LENGTH] == confirmed_id_prefix:
        return None
    argument = _SwitchArgument(_SCOPE_CODES[scope], displaced.id[:_ID_PREFIX_LENGTH], subject)
    return PrivateScreen(
        t"### Play {name} in {SCOPE_LABELS[scope].lower()}?",
        t"**{displaced.name}** is played there now, and is on day {displaced.day:,}.",
        f"Nothing is deleted. {scopes.describe_displacement(ctx, displaced, scope, 'That campaign')}",
        confirm_control.build_button(ctx.game.campaign, "Switch campaign", argument, style=PRIMARY),
        _cancel_switch.build_button(ctx.game.campaign, "Cancel"),
    )


def _post_announcement(ctx: Context, announcement: PublicScreen) -> Response:
    """Post `announcement`. After a press, also replace the private prompt, so its controls cannot be used twice."""
    if not ctx.is_from_private_message:
        return announcement
    ctx.add_followup(announcement)
    return PrivateScreen("Done. /campaign status shows what is waiting.")


@control_handler("campaign.switch_cancel", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _cancel_switch(ctx: Context, _: Campaign) -> Response:
    return PrivateScreen("Nothing was changed.")


@control_handler("campaign.new", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _confirm_creation(ctx: Context, _: Campaign, argument: _SwitchArgument) -> Response:
    return create_campaign(ctx, argument.subject, argument.scope, argument.displaced_id_prefix)


def create_campaign(ctx: Context, name: str, scope: str, confirmed_id_prefix: str = "") -> Response:
    prompt = _build_switch_prompt(ctx, _confirm_creation, scope, name, name, confirmed_id_prefix)
    scopes.require_capacity(ctx)
    if prompt:
        return prompt
    user_id = ctx.game.user_id
    is_trusted_gm = ctx.can_manage_server or (bool(scopes.list_campaigns(ctx)) and not ctx.game.campaign.provisional_gm)
    new_campaign = journal.record_new_campaign(
        ctx.write_batch, ctx.channel_scope.guild_id, user_id, can_manage_server=is_trusted_gm, name=name
    )
    previous = scopes.find_effective_campaign(ctx, scope)
    location = scopes.bind_campaign(ctx, new_campaign.campaign_id, scope)
    announcement = PublicScreen(
        t"**{name}** is founded, and is played in {location}. {format_mention(user_id)} is its GM.",
        format_subtext(
            scopes.describe_displacement(ctx, previous, scope, previous.name)
            if previous
            else "/campaign use switches between this server's campaigns."
        ),
    )
    return _post_announcement(ctx, announcement)


@control_handler("campaign.use_pick", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _select_campaign_to_use(ctx: Context, _: Campaign, scope: str, campaign_id: str) -> Response:
    return use_campaign(ctx, campaign_id, scope)


@control_handler("campaign.use", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _confirm_use(ctx: Context, _: Campaign, argument: _SwitchArgument) -> Response:
    return use_campaign(ctx, argument.subject, argument.scope, argument.displaced_id_prefix)


def use_campaign(ctx: Context, query: str, scope: str, confirmed_id_prefix: str = "") -> Response:
    matches = match_campaigns(query, scopes.list_manageable_campaigns(ctx, deleted=False), "campaign of yours")
    if len(matches) > 1:
        return _build_selection_screen(ctx, matches, _select_campaign_to_use, scope)
    [selected] = matches
    if prompt := _build_switch_prompt(ctx, _confirm_use, scope, selected.name, selected.id, confirmed_id_prefix):
        return prompt
    location = scopes.bind_campaign(ctx, selected.id, scope)
    return _post_announcement(
        ctx, PublicScreen(t"**{selected.name}** is now played in {location}.", _format_current_day(selected))
    )


def _format_current_day(summary: CampaignSummary) -> ScreenPart:
    return format_subtext(f"It is on day {summary.day:,}.")


def _require_current_campaign(ctx: Context) -> CampaignSummary:
    current = scopes.find_current_campaign(ctx)
    if current is None:
        raise UserError("No campaign is played here.")
    if not scopes.can_manage_campaign(ctx, current):
        raise UserError("Only a GM, or someone with the Manage Server permission, can do that.")
    return current


def build_delete_prompt(ctx: Context) -> PrivateScreen:
    current = _require_current_campaign(ctx)
    return PrivateScreen(
        t"### Delete {current.name}?",
        f"/campaign restore brings it back within {GRACE_PERIOD_DAYS} days. After that it is erased for good.",
        format_subtext("/campaign export gives you a copy to keep."),
        _confirm_delete.build_button(ctx.game.campaign, "Delete campaign", current.id, style=DANGER),
        _cancel_delete.build_button(ctx.game.campaign, "Keep it"),
        accent=Accent.BAD,
    )


@control_handler("campaign.delete_cancel", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _cancel_delete(ctx: Context, _: Campaign) -> Response:
    return PrivateScreen("Nothing was deleted.")


@control_handler("campaign.delete", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _confirm_delete(ctx: Context, _: Campaign, campaign_id: str) -> Response:
    if campaign_id != ctx.loaded_campaign.campaign_id:
        raise UserError("That campaign is no longer played here, so nothing was deleted.")
    current = _require_current_campaign(ctx)
    ctx.write_batch.statements += campaigns.build_delete_statements(ctx.channel_scope.guild_id, current.id)
    restore_hint = f"/campaign restore brings it back within {GRACE_PERIOD_DAYS} days."
    ctx.add_followup(
        PublicScreen(
            t"{format_mention(ctx.game.user_id)} has deleted **{current.name}**.",
            format_subtext(restore_hint),
            accent=Accent.BAD,
        )
    )
    return PrivateScreen(f"Deleted. {restore_hint}")


@control_handler("campaign.restore_pick", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _select_campaign_to_restore(ctx: Context, _: Campaign, scope: str, campaign_id: str) -> Response:
    return restore_campaign(ctx, campaign_id, scope)


@control_handler("campaign.restore", Campaign, Role.ANYONE, StalenessPolicy.BROWSE)
def _confirm_restore(ctx: Context, _: Campaign, argument: _SwitchArgument) -> Response:
    return restore_campaign(ctx, argument.subject, argument.scope, argument.displaced_id_prefix)


def restore_campaign(ctx: Context, query: str | None, scope: str, confirmed_id_prefix: str = "") -> Response:
    if not (summaries := scopes.list_manageable_campaigns(ctx, deleted=True)):
        raise UserError("This server has no deleted campaign of yours.")
    matches = match_campaigns(query, summaries, "deleted campaign of yours") if query else summaries
    if len(matches) > 1:
        return _build_selection_screen(ctx, matches, _select_campaign_to_restore, scope)
    [selected] = matches
    scopes.require_capacity(ctx, added_stored=0)
    if not scopes.can_bind_scope(ctx, scope):
        ctx.write_batch.statements.append(campaigns.build_restore_statement(selected.id))
        announcement = PublicScreen(
            t"**{selected.name}** is back, and will not be erased. "
            t"It has no channel, as another campaign has this one.",
            format_subtext("Someone with the Manage Server permission can give it one with /campaign use."),
        )
        return _post_announcement(ctx, announcement)
    if prompt := _build_switch_prompt(ctx, _confirm_restore, scope, selected.name, selected.id, confirmed_id_prefix):
        return prompt
    location = scopes.bind_campaign(ctx, selected.id, scope)
    announcement = PublicScreen(
        t"**{selected.name}** is back, and is played in {location}.", _format_current_day(selected)
    )
    return _post_announcement(ctx, announcement)
