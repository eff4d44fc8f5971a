"""The result screen of `/roll`, and the rolls that only a GM sees."""

from collections.abc import Sequence

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import Accent, PrivateScreen, PublicScreen, ScreenPart, format_events, format_subtext, format_test_outcome
from bot.ui.markdown import Text, format_mention, join_markdown, join_with_dots
from rules.crew import Role
from rules.dice import Roll
from rules.dice_expressions.evaluator import RolledDie, RollOutcome
from rules.errors import UserError
from rules.formatting import join_with_commas
from rules.log_events import RollEvent
from rules.models import Campaign

GM_ROLL_TITLE = "Dice rolled for the GM"


def list_result_parts(outcomes: Sequence[RollOutcome], reason: str) -> list[ScreenPart]:
    """Return the screen parts for `outcomes`. The heading holds the totals."""
    heading = t"## {', '.join(str(outcome.total) for outcome in outcomes)}"
    if len(outcomes) == 1:
        outcome = outcomes[0]
        flags = _format_flags(outcome)
        comment = join_with_dots(reason, outcome.request.comment)
        return [heading, t"**{flags}**" if flags else None, comment, format_subtext(_format_details(outcome))]
    parts: list[ScreenPart] = [heading, reason]
    for index, outcome in enumerate(outcomes):
        is_repetition = index and outcome.request is outcomes[index - 1].request
        flags = _format_flags(outcome)
        comment = "" if is_repetition else outcome.request.comment
        parts.append(join_markdown(" · ", [t"**{outcome.total}**", comment, _format_details(outcome), flags]))
    return parts


def build_roll_event(outcome: RollOutcome, reason: str, explorer_id: str, *, secret: bool) -> RollEvent:
    """Return the log event for `outcome`."""
    faces = tuple(face for die in outcome.dice for face in die.faces)
    return RollEvent(
        what=join_with_dots(reason, outcome.request.comment),
        roll=Roll(str(outcome.request), faces, outcome.total),
        result=_format_flags(outcome),
        who=explorer_id,
        secret=secret,
    )


def _format_flags(outcome: RollOutcome) -> str:
    result = outcome.test_result
    return join_with_dots(
        format_test_outcome(result) if result else None,
        "Doubles" * outcome.has_doubles,
        "Natural 10: on damage, roll to confirm Righteous Fury" * outcome.has_natural_ten,
    )


def _format_details(outcome: RollOutcome) -> Text:
    shows_dice = [die.faces for die in outcome.dice] not in ([], [[outcome.total]])
    faces = join_markdown(", ", map(_format_die, outcome.dice)) if shows_dice else None
    notes = join_with_commas(
        *(f"{name} {bonus}" for name, bonus in outcome.bonuses.items()), "rounded down" * outcome.is_rounded
    )
    return join_markdown(" ", [join_markdown(": ", [str(outcome.request), faces]), f"({notes})" * bool(notes)])


def _format_die(die: RolledDie) -> Text:
    faces = "+".join(map(str, die.faces))
    return faces if die.is_kept else t"~~{faces}~~"


def build_gm_roll_notice(ctx: Context, reason: str) -> PublicScreen:
    """Return the public notice of this action's roll for the GM, whose button shows a GM the result."""
    # The public number, because the full one would show players how many secret entries there are.
    entry_number = ctx.loaded_campaign.last_public_number + 1
    return PublicScreen(
        t"🔒 {format_mention(ctx.game.user_id)} rolled dice for the GM.",
        reason,
        _show_gm_roll.build_button(ctx.game.campaign, "GM: show the roll", entry_number),
        accent=Accent.SECRET,
    )


@control_handler("dice.gm_roll", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _show_gm_roll(ctx: Context, _: Campaign, public_number: int) -> Response:
    campaign_id = ctx.loaded_campaign.campaign_id
    entries = ctx.await_result(
        ctx.repository.list_journal_entries(campaign_id, 1, before=public_number + 1, public_only=True)
    )
    if [(entry.public_number, entry.title) for entry in entries] != [(public_number, GM_ROLL_TITLE)]:
        raise UserError("That roll is not in this campaign's log.")
    roll_events = [event for event in entries[0].events if event.secret]
    return PrivateScreen(format_events(ctx.game, roll_events, include_secrets=True), accent=Accent.SECRET)
