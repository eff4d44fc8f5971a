"""`/shipyard new`: the live screen on which the players design a ship."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, public_screen
from bot.ui import (
    PRIMARY,
    SECONDARY,
    SEPARATOR,
    Accent,
    PublicScreen,
    ScreenPart,
    SelectOption,
    format_count,
    format_progress_bar,
    format_subtext,
)
from cogs.shipyard import formatting
from cogs.shipyard.draft_step_views import DRAFT_STEPS, autofill_draft
from cogs.shipyard.images import SchematicMeter, build_schematic_image
from cogs.shipyard.sheet import format_complications, format_weapons_and_components
from rules.crew import Role
from rules.game import Game
from rules.ships import validation
from rules.ships.drafts import ShipDraft
from rules.ships.stats import ShipStat


@control_handler("shipyard.draft.step", ShipDraft, Role.EXPLORER, StalenessPolicy.BROWSE)
def _show_draft_step(ctx: Context, draft: ShipDraft, step_key: str) -> Response:
    """Show another step without modifying `draft`, so that no journal entry is written to block undo."""
    return build_live_screen(ctx.game, draft.model_copy(update={"step": step_key}))


@public_screen(ShipDraft)
def _build_draft_screen(game: Game, draft: ShipDraft) -> PublicScreen:
    ship = draft.ship
    if draft.outcome:
        refund_text = f" {format_count(draft.refund, 'leftover Ship Point')} became Profit Factor." * bool(draft.refund)
        return PublicScreen(t"### {ship.name}", f"This design was {draft.outcome}.{refund_text}", accent=Accent.SECRET)
    step_keys = list(DRAFT_STEPS)
    current_key = "hull" if DRAFT_STEPS[draft.step].needs_hull and not draft.hull_chosen else draft.step
    step_index = step_keys.index(current_key)
    is_hull_missing = current_key == "hull" and not draft.hull_chosen
    options = [
        SelectOption(step_key, f"{index}. {DRAFT_STEPS[step_key].title}", selected=step_key == current_key)
        for index, step_key in enumerate(step_keys, 1)
    ]
    next_button = None
    if step_index + 1 < len(step_keys):
        style = SECONDARY if is_hull_missing else PRIMARY
        next_button = _show_draft_step.build_button(draft, "Next", step_keys[step_index + 1], style=style)
    can_autofill = current_key != "review" or draft.blocking_errors or draft.validation_errors
    return PublicScreen(
        t"## {ship.name}",
        _build_design_summary(draft) if draft.hull_chosen else format_complications(ship),
        SEPARATOR,
        t"### Step {step_index + 1} of {len(step_keys)}: {DRAFT_STEPS[current_key].title}",
        DRAFT_STEPS[current_key].build_parts(game, draft),
        SEPARATOR,
        _show_draft_step.build_button(draft, "Back", step_keys[step_index - 1]) if step_index else None,
        next_button,
        autofill_draft.build_button(draft, "Complete for me") if can_autofill else None,
        _show_draft_step.build_select(draft, "Go to a step…", options),
        accent=Accent.VOID,
    )


def _build_design_summary(draft: ShipDraft) -> Iterator[ScreenPart]:
    ship = draft.ship
    budget_rows = (
        ("Power", ship.power_used, ship.get_stat(ShipStat.POWER)),
        ("Space", ship.space_used, ship.get_stat(ShipStat.SPACE)),
        ("Ship Points", validation.get_ship_point_cost(ship), draft.points),
    )
    yield format_subtext(f"{ship.hull.name} · {formatting.format_crew_quality(ship.crew_rating)}")
    yield build_schematic_image(
        ship, [SchematicMeter(label, used, limit, is_warning=used > limit) for label, used, limit in budget_rows]
    )
    for label, used, limit in budget_rows:
        excess_text = f" ⚠️ {used - limit} over" if used > limit else ""
        yield t"{format_progress_bar(used, limit, 8)} {label} **{used}**/{limit}{excess_text}"
    yield SEPARATOR
    yield formatting.format_stat_lines(ship)
    yield format_complications(ship)
    yield format_weapons_and_components(ship)
