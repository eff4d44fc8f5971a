"""The GM's screen for a voyage: hidden information and override controls."""

from bot.core.context import Context, Response
from bot.core.controls import control_handler
from bot.core.screens import gm_screen
from bot.decisions import build_gm_decision_panel, run_and_respond
from bot.ui import (
    DANGER,
    MAX_SELECT_OPTIONS,
    SEPARATOR,
    Accent,
    PrivateScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    TextField,
    format_subtext,
)
from cogs.warp.formatting import (
    CATEGORY_EMOJI,
    format_incident,
    format_progress,
    format_table_rolls,
    iter_voyage_conditions,
)
from cogs.warp.navigator_views import build_passage_gm_buttons, build_passage_gm_section
from rules.crew import MAX_TARGET_NUMBER, Role
from rules.game import Game
from rules.table_overrides import list_added_rows
from rules.warp import projections, services
from rules.warp.events import load_warp_events
from rules.warp.models import MAX_LEG_MODIFIER, Voyage, VoyageIncident, get_max_days
from rules.warp.tables import WarpEventCategory

MAX_PORTENTS_LISTED = 3
ALREADY_SHOWN_TEXT = (
    "Skipping or swapping does not take back losses. To see each event first, use /campaign settings preview_events."
)
SWAP_CATEGORY_GROUPS = {  # split in two, because there are more events than one select can hold
    "a Calamity, Disaster or Threat": (
        WarpEventCategory.CALAMITY,
        WarpEventCategory.DISASTER,
        WarpEventCategory.THREAT,
    ),
    "Ill Fortune or a Risk/Reward": (WarpEventCategory.ILL_FORTUNE, WarpEventCategory.RISK_REWARD),
}


@gm_screen(Voyage)
def _build_voyage_gm_screen(game: Game, voyage: Voyage) -> PrivateScreen:
    incident = voyage.active_incident
    portents = [
        projections.project_incident_for_gm(game, logged_incident)
        for logged_incident in voyage.chronicle
        if logged_incident.truth
    ][-MAX_PORTENTS_LISTED:]
    hidden_section = _build_hidden_event_section(game, incident) if incident else None
    voyage_buttons = [
        _open_adjust_modal.build_button(voyage, "Adjust voyage…"),
        build_passage_gm_buttons(voyage),
        _abort_voyage.build_button(voyage, "Abort voyage", style=DANGER),
    ]
    return PrivateScreen(
        t"### {voyage.get_index_fields().name}, for the GM",
        format_subtext("It is over." if voyage.ending else format_progress(projections.project_voyage(game, voyage))),
        build_passage_gm_section(voyage),
        map(format_incident, portents),
        SEPARATOR,
        build_gm_decision_panel(game, voyage, hidden_section),
        SEPARATOR,
        _build_override_controls(game, voyage, incident) if incident else None,
        None if voyage.ending else voyage_buttons,
        accent=Accent.SECRET,
    )


def _build_hidden_event_section(game: Game, incident: VoyageIncident) -> ScreenPart:
    """Return the true details of `incident` if they are hidden from players, else None."""
    projection = projections.project_incident_for_gm(game, incident)
    if not projection.hidden:
        return None
    disguise_id = load_warp_events()[incident.event].guise
    return [
        t"🔒 **{projection.name}** · {projection.category.label}",
        projection.summary,
        f"The players see it as a {load_warp_events()[disguise_id].name}." if disguise_id else None,
        format_table_rolls(projection),
    ]


def _build_override_controls(game: Game, voyage: Voyage, incident: VoyageIncident) -> ScreenPart:
    return [
        format_subtext(ALREADY_SHOWN_TEXT) if incident.shown else None,
        (
            _swap_active_event.build_select(
                voyage, f"Swap for {label}…", _build_event_options(game, categories), categories[0]
            )
            for label, categories in SWAP_CATEGORY_GROUPS.items()
        ),
        _skip_active_event.build_button(voyage, "Skip event"),
        _reroll_active_leg.build_button(voyage, "Re-roll leg") if incident.throws else None,
    ]


def _build_event_options(game: Game, categories: tuple[WarpEventCategory, ...]) -> list[SelectOption]:
    added_options = {
        row.key: SelectOption(row.key, row.name, row.summary, CATEGORY_EMOJI[category])
        for category in categories
        for row in list_added_rows(game, f"warp.{category}")
    }
    options = [
        SelectOption(event.id, event.name, event.summary, CATEGORY_EMOJI[category])
        for category in categories
        for event in load_warp_events().list_by_category(category)
    ]
    return [*options, *added_options.values()][:MAX_SELECT_OPTIONS]


@control_handler("warp.swap", Voyage, Role.GM)
def _swap_active_event(ctx: Context, voyage: Voyage, _first_category: WarpEventCategory, event_id: str) -> Response:
    return run_and_respond(ctx, voyage, *services.swap_event(ctx.game, voyage, event_id))


@control_handler("warp.skip", Voyage, Role.GM)
def _skip_active_event(ctx: Context, voyage: Voyage) -> Response:
    return run_and_respond(ctx, voyage, *services.skip_event(ctx.game, voyage))


@control_handler("warp.reroll", Voyage, Role.GM)
def _reroll_active_leg(ctx: Context, voyage: Voyage) -> Response:
    return run_and_respond(ctx, voyage, *services.reroll_leg(ctx.game, voyage))


@control_handler("warp.abort", Voyage, Role.GM)
def _abort_voyage(ctx: Context, voyage: Voyage) -> Response:
    return run_and_respond(ctx, voyage, *services.abort_voyage(ctx.game, voyage))


@control_handler("warp.ask_adjust", Voyage, Role.GM)
def _open_adjust_modal(ctx: Context, voyage: Voyage) -> Response:
    condition_options = [
        SelectOption(name, text) for name, text in iter_voyage_conditions(projections.project_voyage(ctx.game, voyage))
    ]
    return _submit_adjustment.build_modal(
        voyage,
        "Adjust the voyage",
        TextField("days", "Days of the course left", voyage.days_left, max_length=8),
        TextField(
            "modifier", "Your modifier to each leg's d10", voyage.ruled_modifier, "Higher is safer", max_length=8
        ),
        TextField(
            "willpower",
            "A rampaging daemon's Willpower",
            voyage.daemon_willpower,
            "The house rule gives no value",
            max_length=8,
        ),
        SelectField("lift", "Troubles to end", condition_options, required=False, max_values=len(condition_options)),
    )


@control_handler("warp.adjust", Voyage, Role.GM)
def _submit_adjustment(ctx: Context, voyage: Voyage) -> Response:
    services.adjust_voyage(
        ctx.game,
        voyage,
        days_left=ctx.fields.get_int("days", "The days left", 0, max(get_max_days(voyage.course), voyage.days_left)),
        modifier=ctx.fields.get_int("modifier", "The modifier", -MAX_LEG_MODIFIER, MAX_LEG_MODIFIER),
        willpower=ctx.fields.get_int("willpower", "Willpower", 1, MAX_TARGET_NUMBER),
        conditions_to_end=ctx.fields.get("lift", []),
    )
    return run_and_respond(ctx, voyage)
