"""The modals and controls that use a power, in a fight or outside one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen, screen_addition
from bot.decisions import run_and_respond
from bot.ui import (
    MAX_SELECT_OPTIONS,
    Accent,
    ModalSpec,
    PublicScreen,
    ScreenPart,
    SelectField,
    SelectOption,
    TextField,
    format_events,
    format_test_outcome,
)
from rules.campaign.engine import run_effects, run_scene
from rules.characters.character import Character
from rules.crew import Explorer, Role
from rules.errors import UserError
from rules.fight.context import FightContext
from rules.fight.models import Fight
from rules.fight.setup import find_explorer_fight
from rules.fight.turns import ContinueFight, require_turn
from rules.flows import Effect
from rules.game import Game
from rules.health.recovery import end_round_conditions
from rules.psychic import focus, powers
from rules.psychic.area import Area, CharacterReference, list_bystanders
from rules.psychic.focus import STRENGTH_LABELS, PowerUse, Strength
from rules.skill_tests import build_target
from rules.skills import MAX_TOTAL_MODIFIER

_EVENT_LINE_LIMIT = 25
_PLAIN_TEST = "plain"


@dataclass(frozen=True)
class FocusArgument(CompositeArgument):
    """A Focus Power Test. `power_index` is None for a plain Willpower test."""

    strength: Strength
    modifier: int = 0
    is_sustained: bool = False
    power_index: int | None = None


def require_control(game: Game, explorer: Explorer) -> None:
    game.require_control(explorer)
    if not explorer.aboard:
        raise UserError(f"{explorer.name} has left the crew.")


def require_power_entry(psyker: Character, index: int | None) -> str:
    if index is None:
        return powers.Power().name
    if index not in range(len(psyker.profile.powers)):
        raise UserError("That power is no longer on the sheet.")
    return powers.list_power_entries(psyker)[index]


def describe_strengths(area: Area, psyker: Character) -> dict[Strength, str]:
    """Return the Psy Rating and plain target number of each strength that `psyker` can use."""
    descriptions = {}
    for strength in STRENGTH_LABELS if psyker.profile.psy_rating else ():
        use = PowerUse(psyker=area.build_reference(psyker), strength=strength)
        plan = focus.plan_focus(area, psyker, use)
        if not focus.find_strength_problem(psyker, use, plan) and (target := build_target(area.game, plan.request)):
            risk = (
                "always Phenomena" if use.push else "no Phenomena" if strength == "fettered" else "Phenomena on doubles"
            )
            descriptions[strength] = f"Psy Rating {plan.psy_rating}, Willpower {target.total}, {risk}"
    return descriptions


def build_strength_field(area: Area, psyker: Character, default: Strength = "unfettered") -> SelectField:
    options = [
        SelectOption(strength, STRENGTH_LABELS[strength], description, selected=strength == default)
        for strength, description in describe_strengths(area, psyker).items()
    ]
    return SelectField("strength", "Strength", options)


def get_selected_strength(ctx: Context) -> Strength:
    if (strength := ctx.fields.get_text("strength")) not in STRENGTH_LABELS:
        raise UserError("Pick a strength.")
    return next(known for known in STRENGTH_LABELS if known == strength)


def list_power_options(psyker: Character, selected_index: int | None = None) -> list[SelectOption]:
    return [
        SelectOption(
            str(index),
            power.name,
            f"{power.mastery}; " * bool(power.mastery) + power.format_details(),
            selected=index == selected_index,
        )
        for index, power in enumerate(powers.list_powers(psyker))
    ]


def _build_fields(
    area: Area, psyker: Character, targets: Sequence[SelectOption], strength: Strength
) -> list[SelectField | TextField]:
    options = list_power_options(psyker, 0)[: MAX_SELECT_OPTIONS - 1]
    has_rating = bool(psyker.profile.psy_rating)
    if not (has_rating or options):
        raise UserError(f"{psyker.name} has no Psy Rating and no Navigator power. Add one with /psychic.")
    plain_option = SelectOption(_PLAIN_TEST, "A plain Willpower test", selected=not options)
    power_field: SelectField | TextField = SelectField("power", "Power", [*options, *[plain_option] * has_rating])
    if not (options or isinstance(psyker, Explorer)):
        power_field = TextField("damage", "Damage, if any", hint="Such as 1d10+PR E, Pen 2", required=False)
    return [
        power_field,
        *([build_strength_field(area, psyker, strength)] if has_rating else []),
        SelectField("target", "Target", targets[:MAX_SELECT_OPTIONS], "For damage or an opposed test", required=False),
        TextField("modifier", "Modifier", hint="Such as -10", required=False, max_length=8),
        SelectField("sustain", "Duration", [SelectOption("yes", "Sustain it afterwards")], required=False),
    ]


def _read_order(ctx: Context) -> FocusArgument:
    fields, power_text = ctx.fields, ctx.fields.get_text("power")
    return FocusArgument(
        get_selected_strength(ctx) if fields.get_text("strength") else "unfettered",  # a Navigator has no such field
        fields.get_int("modifier", "The modifier", -MAX_TOTAL_MODIFIER, MAX_TOTAL_MODIFIER, 0),
        bool(fields.get_text("sustain")),
        None if power_text in {"", _PLAIN_TEST} else fields.get_int("power", "The power", 0, powers.MAX_POWERS),
    )


def _build_use(area: Area, psyker: Character, order: FocusArgument, target: Character | None) -> PowerUse:
    return PowerUse(
        psyker=area.build_reference(psyker),
        entry=require_power_entry(psyker, order.power_index),
        strength=order.strength,
        modifier=order.modifier,
        target=area.build_reference(target) if target else None,
        is_sustained=order.is_sustained,
    )


def run_psychic_scene(ctx: Context, title: str, effect: focus.FocusPower) -> PublicScreen:
    """Run `effect`, and return the live screen of its scene if that waits, or else what happened."""
    game = ctx.game
    scene = run_scene(game, title, effect)
    if scene.waiting:
        return build_live_screen(game, scene, force_new_message=True)
    lines = format_events(game, game.events, limit=_EVENT_LINE_LIMIT)
    power = powers.parse_power(effect.use.entry)
    is_tested = power.skill and not (power.is_divination or power.is_opposed)  # so the first test is the outcome
    tests = (event.result for event in game.events if event.fact == "tested" and not event.secret)
    focus_result = next(tests, None) if is_tested else None
    heading = t"### {title}: {format_test_outcome(focus_result)}" if focus_result else t"### {title}"
    return PublicScreen(heading, lines, accent=Accent.WARP, force_new_message=True)


def focus_power(ctx: Context, psyker: Explorer, order: FocusArgument, target: Character | None = None) -> Response:
    """Make the test `order`. In a fight it is an action of `psyker`'s turn, on the target selected there."""
    game = ctx.game
    if fight := find_explorer_fight(game, psyker):
        fight_ctx = FightContext(game, fight)
        if not (actor := fight_ctx.actor) or actor.character is not psyker:
            raise UserError(f"{psyker.name} is in a fight, where a power is an action. Wait for their turn.")
        opponent = fight_ctx.find_target(actor)
        effects = _begin_fight_power(game, fight, order, opponent.character if opponent else None)
        run_effects(game, fight, *effects, first_event_index=0)
        return build_live_screen(game, fight, force_new_message=True)
    end_round_conditions(game, psyker)
    use = _build_use(Area(game), psyker, order, target)
    focus.require_usable(Area(game), psyker, use)
    return run_psychic_scene(
        ctx, "Navigator power" if powers.parse_power(use.entry).mastery else "Psychic power", focus.FocusPower(use=use)
    )


@control_handler("psychic.focus", Explorer, Role.EXPLORER, StalenessPolicy.SHARED)
def roll_plain_test(ctx: Context, psyker: Explorer, order: FocusArgument) -> Response:
    require_control(ctx.game, psyker)
    return focus_power(ctx, psyker, order)


@control_handler("psychic.ask_use", Explorer, Role.EXPLORER, StalenessPolicy.BROWSE)
def ask_use(ctx: Context, psyker: Explorer) -> Response:
    game = ctx.game
    require_control(game, psyker)
    if fight := find_explorer_fight(game, psyker):
        if (actor := FightContext(game, fight).actor) and actor.character is psyker:
            return build_fight_modal(game, fight)
        raise UserError(f"{psyker.name} is in a fight, where a power is an action. Wait for their turn.")
    targets = [SelectOption(other.id, other.name) for other in list_bystanders(game, psyker)]
    return _submit_use.build_modal(psyker, "Use a power", *_build_fields(Area(game), psyker, targets, "unfettered"))


@control_handler("psychic.use", Explorer, Role.EXPLORER, StalenessPolicy.SHARED)
def _submit_use(ctx: Context, psyker: Explorer) -> Response:
    require_control(ctx.game, psyker)
    target = Area(ctx.game).find_character(CharacterReference(explorer=ctx.fields.get_text("target")))
    return focus_power(ctx, psyker, _read_order(ctx), target)


@screen_addition(Fight, order=10)
def _build_fight_button(game: Game, fight: Fight) -> ScreenPart:
    """Only an explorer's turn has the button, because a foe's Psy Rating is secret."""
    actor = None if fight.outcome or fight.waiting else FightContext(game, fight).actor
    if not (actor and actor.explorer and actor.can_act and powers.can_use_powers(actor.character)):
        return None
    label = "Psychic power…" if actor.character.profile.psy_rating else "Navigator power…"
    return _ask_fight_use.build_button(fight, label)


def build_fight_modal(game: Game, fight: Fight, strength: Strength = "unfettered") -> ModalSpec:
    """Return the modal in which the acting combatant uses a power."""
    fight_ctx, last_input_round = FightContext(game, fight), fight.last_input_round
    actor = require_turn(fight_ctx)
    fight.last_input_round = last_input_round  # opening a modal changes nothing
    current_target = fight_ctx.find_target(actor)
    targets = [
        SelectOption(str(other.number), other.name, f"{actor.get_distance(other)} m", selected=other is current_target)
        for other in (*fight_ctx.list_opponents(actor), *fight_ctx.list_allies(actor))
    ]
    fields = _build_fields(Area(game, fight), actor.character, targets, strength)
    return _submit_fight_use.build_modal(fight, "Use a power", *fields)


@control_handler("psychic.ask_use_in_fight", Fight, Role.EXPLORER)
def _ask_fight_use(ctx: Context, fight: Fight) -> Response:
    return build_fight_modal(ctx.game, fight)


@control_handler("psychic.use_in_fight", Fight, Role.EXPLORER)
def _submit_fight_use(ctx: Context, fight: Fight) -> Response:
    number = ctx.fields.get_int("target", "The target", 0, len(fight.combatants), 0)
    target = FightContext(ctx.game, fight).require_combatant(number).character if number else None
    effects = _begin_fight_power(ctx.game, fight, _read_order(ctx), target, ctx.fields.get_text("damage"))
    return run_and_respond(ctx, fight, *effects)


def _begin_fight_power(
    game: Game, fight: Fight, order: FocusArgument, target: Character | None, damage_text: str = ""
) -> list[Effect]:
    fight_ctx, area = FightContext(game, fight), Area(game, fight)
    actor = require_turn(fight_ctx)
    use = _build_use(area, actor.character, order, target)
    if damage_text:
        use.entry = powers.parse_damage(replace(powers.Power(), name="Psychic attack"), damage_text).format_entry()
    focus.require_usable(area, actor.character, use)
    focus.spend_fight_action(fight_ctx, actor, powers.parse_power(use.entry))
    return [focus.FocusPower(use=use), ContinueFight()]
