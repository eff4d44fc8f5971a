"""The crew's health screen, its buttons, and the health line of a sheet."""

from bot.core.context import Context, Response
from bot.core.controls import control_handler
from bot.core.screens import build_live_screen, screen_addition
from bot.ui import SEPARATOR, PrivateScreen, PublicScreen, ScreenPart, format_events, format_subtext, truncate_text
from rules.campaign.self_care import SelfCare, apply_self_care, list_self_care
from rules.crew import Explorer, Role
from rules.damage.conditions import is_dead_or_dying
from rules.flows import Scene
from rules.game import Game
from rules.health.healing import format_healing_rate, get_injury_level
from rules.health.thresholds import get_corruption_degree, get_insanity_degree

_EVENT_LINE_LIMIT = 25
_STATUS_TEXT_BUDGET = 2_000  # characters, shared by the explorers listed
_MAX_LISTED_EXPLORERS = 20
_SELF_CARE_LABELS = {
    SelfCare.HEAL: "Heal 1d5 for a Fate Point",
    SelfCare.END_STUN: "End Stun for a Fate Point",
    SelfCare.PURE_FAITH: "Pure Faith for a Fate Point",
    SelfCare.MEDITATE: "Meditate",
}


@control_handler("health.self_care", Explorer, Role.EXPLORER)
def _apply_self_care(ctx: Context, explorer: Explorer, care: SelfCare) -> Response:
    ctx.game.require_control(explorer)
    return build_outcome_screen(ctx.game, "A Fate Point is spent", apply_self_care(ctx.game, explorer, care))


@screen_addition(Explorer, order=4)
def _build_health_line(game: Game, explorer: Explorer) -> ScreenPart:
    degrees = [
        *[f"Insanity: {get_insanity_degree(explorer.insanity)[0]}"] * bool(explorer.insanity),
        *[f"Corruption: {get_corruption_degree(explorer.corruption)[0]}"] * bool(explorer.corruption),
    ]
    terms = [*_list_injury_terms(explorer), *degrees]
    return t"**Health** {' · '.join(terms)}" if terms else None


def build_outcome_screen(game: Game, title: str, scene: Scene | None = None) -> PublicScreen:
    """Return the live screen of `scene` if it waits for a decision, and otherwise the action's events."""
    if scene and scene.waiting:
        return build_live_screen(game, scene)
    return PublicScreen(t"### {title}", format_events(game, game.events, limit=_EVENT_LINE_LIMIT))


def build_crew_health_screen(game: Game) -> PrivateScreen:
    """Return who is hurt and how they will heal, with buttons for what the user's explorer can do alone."""
    statuses = [(explorer.name, status) for explorer in game.crew if (status := _format_status(explorer))]
    statuses = statuses[:_MAX_LISTED_EXPLORERS]
    own_explorer = game.current_explorer
    return PrivateScreen(
        t"### The crew's health",
        [t"**{name}**: {truncate_text(status, _STATUS_TEXT_BUDGET // len(statuses))}" for name, status in statuses]
        or "Nobody is hurt.",
        SEPARATOR,
        format_subtext("To treat someone, use /crew heal with the explorer option. /crew rest removes Fatigue."),
        [
            _apply_self_care.build_button(own_explorer, _SELF_CARE_LABELS[care], care)
            for care in list_self_care(own_explorer)
        ]
        if own_explorer
        else None,
    )


def _list_injury_terms(explorer: Explorer) -> list[str]:
    if not explorer.wounds or is_dead_or_dying(explorer):
        return []
    return [f"{get_injury_level(explorer)} ({explorer.wounds} taken)", format_healing_rate(explorer)]


def _format_status(explorer: Explorer) -> str:
    return " · ".join(
        [
            *_list_injury_terms(explorer),
            *[f"Fatigue {explorer.fatigue}"] * bool(explorer.fatigue),
            *(f"{name} -{loss}" for name, loss in explorer.characteristic_damage.items() if loss),
            *dict.fromkeys(condition.row.name for condition in explorer.conditions),
        ]
    )
