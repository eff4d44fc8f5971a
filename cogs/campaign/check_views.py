"""`/campaign check`: lists a campaign's violations, and repairs them after a preview."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.ui import (
    PRIMARY,
    SEPARATOR,
    Accent,
    PrivateScreen,
    ScreenPart,
    SelectOption,
    format_count,
    format_subtext,
    truncate_text,
)
from rules.crew import Role
from rules.game import Game
from rules.models import Campaign
from rules.pagination import Page
from rules.validation import Violation, apply_repairs, validate_campaign

VIOLATION_PAGE_SIZE = 5
MAX_MESSAGE_LENGTH = 300
_ALL_SELECTOR = "all"
_OUTDATED_MESSAGE = (
    "The campaign has changed since that list was made, so nothing was repaired. This is the current list."
)
_NO_REPAIR_MESSAGE = "No automatic repair. Undo what caused it, or import an earlier export."


@dataclass(frozen=True)
class _RepairPreviewArgument(CompositeArgument):
    selector: str  # see `_select_violations`
    page_index: int | None = None


@control_handler("campaign.check", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _show_report_page(ctx: Context, _: Campaign, page_index: int = 0) -> Response:
    return build_report_screen(ctx.game, validate_campaign(ctx.game), page_index)


@control_handler("campaign.ask_repair", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _preview_repairs(ctx: Context, campaign: Campaign, argument: _RepairPreviewArgument) -> Response:
    violations = validate_campaign(ctx.game)
    if not (selected := _select_violations(violations, argument.selector)):
        return build_report_screen(ctx.game, violations, notice=_OUTDATED_MESSAGE)
    page = Page.from_items(selected, argument.page_index or 0, VIOLATION_PAGE_SIZE)
    return PrivateScreen(
        t"## Apply {format_count(len(selected), 'repair')}?",
        _format_violations(page, numbered=len(selected) > 1),
        SEPARATOR,
        _preview_repairs.build_pager(campaign, page, lambda index: _RepairPreviewArgument(argument.selector, index)),
        format_subtext("Nothing has changed yet. /campaign undo takes a repair back."),
        _confirm_repairs.build_button(campaign, "Repair", _compute_digest(selected), style=PRIMARY),
        _show_report_page.build_button(campaign, "Cancel"),
        accent=Accent.SECRET,
    )


@control_handler("campaign.repair", Campaign, Role.GM, StalenessPolicy.BROWSE)
def _confirm_repairs(ctx: Context, _: Campaign, digest: str) -> Response:
    # The digest covers the previewed edits, so a repeated or late press applies nothing that was not shown.
    violations = validate_campaign(ctx.game)
    if not (selected := _select_violations(violations, digest)):
        return build_report_screen(ctx.game, violations, notice=_OUTDATED_MESSAGE)
    ctx.journal_title = "Campaign repair"
    notice = f"Applied {format_count(apply_repairs(ctx.game, selected), 'repair')}. /campaign undo takes that back."
    return build_report_screen(ctx.game, validate_campaign(ctx.game), notice=notice)


def _compute_digest(violations: list[Violation]) -> str:
    return blake2b(repr(violations).encode(), digest_size=8).hexdigest()


def _select_violations(violations: list[Violation], selector: str) -> list[Violation]:
    """`selector` is `_ALL_SELECTOR`, the digest of all the violations that have a repair, or the digest of one."""
    candidates = [violation for violation in violations if violation.repair]
    if selector in (_ALL_SELECTOR, _compute_digest(candidates)):
        return candidates
    return [violation for violation in candidates if _compute_digest([violation]) == selector][:1]


def _format_violations(page: Page[Violation], *, numbered: bool = True) -> Iterator[ScreenPart]:
    for number, violation in enumerate(page.items, page.index * VIOLATION_PAGE_SIZE + 1):
        message = truncate_text(violation.message, MAX_MESSAGE_LENGTH)
        yield SEPARATOR
        yield t"**{number}.** {message}" if numbered else message
        yield t"**Repair:** {violation.repair.description}" if violation.repair else format_subtext(_NO_REPAIR_MESSAGE)


def build_report_screen(
    game: Game, violations: list[Violation], page_index: int = 0, notice: str = ""
) -> PrivateScreen:
    if not violations:
        return PrivateScreen(t"## No problems found", notice or None, accent=Accent.GOOD)
    campaign, page = game.campaign, Page.from_items(violations, page_index, VIOLATION_PAGE_SIZE)
    options = {
        digest: SelectOption(digest, f"Problem {number}", violation.repair.description)
        for number, violation in enumerate(page.items, page.index * VIOLATION_PAGE_SIZE + 1)
        if violation.repair and (digest := _compute_digest([violation]))
    }
    repair_all_button = _preview_repairs.build_button(
        campaign, "Repair all…", _RepairPreviewArgument(_ALL_SELECTOR), style=PRIMARY
    )
    has_repairs = any(violation.repair for violation in violations)
    return PrivateScreen(
        t"## {format_count(len(violations), 'problem')} found",
        notice or None,
        _format_violations(page),
        SEPARATOR,
        _show_report_page.build_pager(campaign, page),
        _preview_repairs.build_select(campaign, "Repair one…", list(options.values())),
        repair_all_button if has_repairs else None,
        accent=Accent.SECRET,
    )
