"""Screen parts for a flow's pending decisions, and their controls."""

from collections.abc import Callable, Iterator
from functools import wraps

from bot.core.context import Context, Response
from bot.core.controls import Control, StalenessPolicy, control_handler
from bot.core.screens import build_gm_screen, build_live_screen, has_public_screen
from bot.decisions import handlers, modals
from bot.decisions.arguments import DecisionArgument, ForcedResultArgument, GroupChoiceArgument
from bot.decisions.formatting import (
    MAX_DECISION_BUTTONS,
    format_assignees,
    format_decision_prompt,
    format_decision_summary,
    format_option_label,
    format_repeated_answers,
    format_skill_modifier,
)
from bot.decisions.handlers import (
    find_own_decision,
    list_insight_holders,
    require_check_and_skill,
    require_pending_decision,
)
from bot.ui import (
    DANGER,
    LOCK_EMOJI,
    MAX_SELECT_OPTIONS,
    NEW_ROW,
    PRIMARY,
    SECONDARY,
    SEPARATOR,
    SUCCESS,
    Accent,
    Button,
    PrivateScreen,
    PublicScreen,
    ScreenPart,
    SelectOption,
    format_events,
    format_subtext,
    truncate_text,
)
from rules.campaign import default_answers, repetition, resolution
from rules.campaign.assignment import find_check_taker
from rules.campaign.engine import run_effects
from rules.crew import Explorer, Role
from rules.decisions import Choice, SkillCheck
from rules.errors import UserError
from rules.expeditions.shipboard_fights import build_mutiny_fight, can_fight_mutineers
from rules.flows import Decision, Effect, Flow
from rules.game import Game
from rules.ships.risk import get_recommended_index


def build_decision_panel(game: Game, flow: Flow) -> list[ScreenPart]:
    """Return the public pending decisions of `flow` and their controls, in at most 15 components."""
    decisions = [decision for decision in flow.waiting if not decision.secret]
    parts: list[ScreenPart] = [format_subtext("Waiting for the GM.")] if len(decisions) < len(flow.waiting) else []
    if len(decisions) == 1:
        return [*parts, *_build_decision_parts(game, flow, decisions[0])]
    if choices := _get_identical_choices(decisions):
        return [*parts, *_build_group_choice_parts(game, flow, choices)]
    parts += [t"**{prompt}**" for prompt in dict.fromkeys(decision.prompt for decision in decisions)]
    parts += [
        format_subtext(
            f"{truncate_text(format_assignees(game, decision), 30)}: {format_decision_summary(game, decision)}"
        )
        for decision in decisions
    ]
    if len(decisions) > MAX_DECISION_BUTTONS:
        return [
            *parts,
            _open_decision.build_select(flow, "Pick your test or choice…", _build_decision_options(game, decisions)),
        ]
    if decisions:
        parts += [
            *(_build_compact_buttons(game, flow, decision) for decision in decisions),
            _open_decision.build_button(flow, "More options…"),
        ]
    return parts


def build_gm_button(flow: Flow) -> Button:
    """Return the button that opens the GM screen of `flow`."""
    return _open_gm_screen.build_button(flow, "GM", emoji=LOCK_EMOJI)


def build_gm_decision_panel(game: Game, flow: Flow, briefing: ScreenPart = None) -> list[ScreenPart]:
    """Return the recent log events of `flow`, including secret ones, and GM controls for its decisions.

    `briefing` is shown above the first decision.
    """
    parts: list[ScreenPart] = [format_events(game, flow.recent, include_secrets=True, limit=8)]
    if flow.waiting:
        primary_decision = next((decision for decision in flow.waiting if decision.secret), flow.waiting[0])
        other_options = _build_decision_options(
            game, [decision for decision in flow.waiting if decision is not primary_decision]
        )
        parts += [
            SEPARATOR,
            briefing,
            build_single_decision_panel(game, flow, primary_decision),
            _open_decision.build_select(flow, "Another decision…", other_options),
        ]
    return parts


def build_flow_response(ctx: Context, flow: Flow) -> Response:
    """Return the response to a control that advanced `flow`.

    It is the live screen if the control was on a public message and `flow` has one. Otherwise it is the GM screen or a
    private summary, and the live screen is edited separately.
    """
    if not ctx.is_from_private_message and has_public_screen(flow):
        return build_live_screen_with_gm_followup(ctx, flow)
    return build_gm_screen(ctx.game, flow) or ctx.build_summary(_build_own_decision_panel(ctx, flow))


def run_and_respond(ctx: Context, flow: Flow, *effects: Effect) -> Response:
    """Run `effects` in `flow`, append the action's events to `flow.recent`, and return the response."""
    run_effects(ctx.game, flow, *effects, first_event_index=0)
    return build_flow_response(ctx, flow)


def build_live_screen_with_gm_followup(ctx: Context, flow: Flow) -> PublicScreen:
    """Return the live screen of `flow`, queuing its GM screen if the user is a GM and a decision is secret."""
    if any(decision.secret for decision in flow.waiting) and (gm_screen := build_gm_screen(ctx.game, flow)):
        ctx.add_followup(gm_screen)
    return build_live_screen(ctx.game, flow)


def _build_decision_options(game: Game, decisions: list[Decision]) -> list[SelectOption]:
    return [
        SelectOption(
            str(decision.number),
            f"{format_assignees(game, decision)}: {format_decision_summary(game, decision)}",
            decision.prompt,
        )
        for decision in decisions[:MAX_SELECT_OPTIONS]
    ]


def _build_decision_parts(game: Game, flow: Flow, decision: Decision) -> list[ScreenPart]:
    answers = repetition.list_repeatable_answers(game, flow, decision)
    return [
        format_decision_prompt(game, decision),
        format_repeated_answers(game, answers) if answers else None,
        _build_decision_controls(game, flow, decision),
        _start_mutiny_fight.build_button(flow, "Start fight", decision.number, style=DANGER)
        if can_fight_mutineers(game, decision)
        else None,
        _repeat_control.build_button(flow, "Same for the rest", decision.number, emoji="🔁") if answers else None,
    ]


def _build_choice_controls(game: Game, flow: Flow, choice: Choice) -> ScreenPart:
    main_index = get_recommended_index(game, choice)
    indexes = sorted(range(len(choice.options)), key=lambda index: index != main_index)
    options = {DecisionArgument(choice.number, index): choice.options[index] for index in indexes}
    if len(options) > MAX_DECISION_BUTTONS:
        select_options = [
            SelectOption(str(argument), format_option_label(game, option), option.detail)
            for argument, option in options.items()
        ]
        return _choose_control.build_select(flow, "Choose…", select_options, DecisionArgument(choice.number))
    return [
        _choose_control.build_button(
            flow,
            format_option_label(game, option),
            argument,
            style=PRIMARY if argument.index == main_index else SECONDARY,
        )
        for argument, option in options.items()
    ]


def _build_decision_controls(game: Game, flow: Flow, decision: Decision) -> Iterator[ScreenPart]:
    if isinstance(decision, Choice):
        yield _build_choice_controls(game, flow, decision)
        return
    assert isinstance(decision, SkillCheck)
    if decision.setback:
        yield _build_reroll_buttons(game, flow, decision)
        return
    decision_number = decision.number
    skill_labels = {
        DecisionArgument(decision_number, index): format_skill_modifier(game, decision, skill)
        for index, skill in enumerate(decision.skills)
    }
    crew_label = f"Crew rolls ({resolution.get_check_crew_rating(game, decision)})"
    # With no explorers, the crew's roll is the only one that needs no modal.
    if is_crew_primary := decision.aboard and not game.crew:
        yield _crew_roll_control.build_button(flow, crew_label, decision_number, style=PRIMARY, emoji="🎲")
    if len(skill_labels) > 3:
        skill_options = [SelectOption(str(argument), label, emoji="🎲") for argument, label in skill_labels.items()]
        yield _roll_check.build_select(flow, "Roll with…", skill_options, DecisionArgument(decision_number))
    else:
        style = SECONDARY if is_crew_primary else PRIMARY
        yield [
            _roll_check.build_button(flow, label, argument, style=style, emoji="🎲")
            for argument, label in skill_labels.items()
        ]
    if decision.aboard and not is_crew_primary:
        yield _crew_roll_control.build_button(flow, crew_label, decision_number)
    if list_insight_holders(game, decision):
        yield _insight_control.build_button(flow, "Use Insight card", decision_number, style=SUCCESS)
    yield _open_roll_modal.build_button(flow, "Adjust…", DecisionArgument(decision_number))
    if handlers.has_possible_helper(game, decision):
        yield _assist_control.build_button(flow, "Assist", decision_number)


def _build_reroll_buttons(game: Game, flow: Flow, check: SkillCheck, label_prefix: str = "") -> list[Button]:
    taker = game.entities.get(Explorer, check.setback.who) if check.setback else None
    return [
        _fate_control.build_button(
            flow, f"{label_prefix}Spend Fate Point ({taker.fate if taker else 0})", check.number, style=PRIMARY
        ),
        _accept_control.build_button(flow, f"{label_prefix}Accept", check.number),
    ]


def _build_compact_buttons(game: Game, flow: Flow, decision: Decision) -> list[Button]:
    """Return the one or two buttons for `decision` when it is one of several pending decisions."""
    label_prefix = f"{truncate_text(format_assignees(game, decision), 20)}: "
    if isinstance(decision, SkillCheck) and decision.setback:
        return _build_reroll_buttons(game, flow, decision, label_prefix)
    if isinstance(decision, SkillCheck) and len(decision.skills) == 1 and not list_insight_holders(game, decision):
        label, argument = label_prefix + decision.skills[0], DecisionArgument(decision.number, 0)
        return [_roll_check.build_button(flow, label, argument, style=PRIMARY, emoji="🎲")]
    return [_open_decision.build_button(flow, f"{label_prefix}Decide…", decision.number, style=PRIMARY)]


def _get_identical_choices(decisions: list[Decision]) -> list[Choice]:
    """Return `decisions` if all are the same short choice, each for one explorer; otherwise an empty list."""
    choices = [choice for choice in decisions if isinstance(choice, Choice) and len(choice.only) == 1]
    distinct_questions = {
        (choice.prompt, *((option.label, option.detail) for option in choice.options)) for choice in choices
    }
    are_identical = choices == decisions and len(distinct_questions) == 1
    return choices if are_identical and len(choices[0].options) <= MAX_DECISION_BUTTONS else []


def _build_group_choice_parts(game: Game, flow: Flow, choices: list[Choice]) -> Iterator[ScreenPart]:
    max_decision_number, options = max(choice.number for choice in choices), choices[0].options
    yield t"**{choices[0].prompt}**"
    yield [t"- {option.label}: {option.detail}" for option in options if option.detail]
    assignees = ", ".join(truncate_text(format_assignees(game, choice), 30) for choice in choices)
    yield format_subtext(f"For {assignees}: each chooses their own")
    yield [
        _choose_own_control.build_button(
            flow, option.label, GroupChoiceArgument(max_decision_number, index), style=SECONDARY if index else PRIMARY
        )
        for index, option in enumerate(options)
    ]
    yield _open_decision.build_button(flow, "More options…")


def build_single_decision_panel(game: Game, flow: Flow, decision: Decision) -> list[ScreenPart]:
    """Return `decision` and its controls for a private screen. A GM also gets the rulings."""
    parts = _build_decision_parts(game, flow, decision)
    if game.is_gm:
        parts.append(NEW_ROW)
        if isinstance(decision, SkillCheck):
            for label, passed, style in (("Rule a pass", True, SUCCESS), ("Rule a failure", False, DANGER)):
                argument = ForcedResultArgument(decision.number, passed)
                parts.append(_force_result_control.build_button(flow, label, argument, style=style))
        parts.append(_skip_control.build_button(flow, "Skip this", decision.number))
        if player_checks := default_answers.list_player_checks(flow):
            last_number = max(check.number for check in player_checks)
            parts.append(_roll_remaining_control.build_button(flow, "Roll for everyone left", last_number, emoji="🎲"))
    return parts


def _build_own_decision_panel(ctx: Context, flow: Flow) -> ScreenPart:
    decision = find_own_decision(ctx, flow)
    return [SEPARATOR, build_single_decision_panel(ctx.game, flow, decision)] if decision else None


@control_handler("decision.open", Flow, Role.EXPLORER, StalenessPolicy.BROWSE)
def _open_decision(ctx: Context, flow: Flow, decision_number: int | None = None) -> Response:
    if decision_number is None:
        decision = find_own_decision(ctx, flow)
    else:
        decision = require_pending_decision(ctx, flow, decision_number, Decision)
    if decision:
        return PrivateScreen(build_single_decision_panel(ctx.game, flow, decision))
    if gm_screen := build_gm_screen(ctx.game, flow):
        return gm_screen
    raise UserError("You have no test or choice to answer here.")


@control_handler("decision.gm", Flow, Role.GM, StalenessPolicy.BROWSE)
def _open_gm_screen(ctx: Context, flow: Flow) -> Response:
    return build_gm_screen(ctx.game, flow) or PrivateScreen(
        build_gm_decision_panel(ctx.game, flow), format_subtext("GM's tools"), accent=Accent.SECRET
    )


@control_handler("decision.roll", Flow, Role.ANYONE, StalenessPolicy.SHARED)
def _roll_check(ctx: Context, flow: Flow, argument: DecisionArgument) -> Response:
    check, skill = require_check_and_skill(ctx, flow, argument)
    taker = find_check_taker(ctx.game, check)
    if taker is None or modals.is_target_needed(check, skill, taker):
        return modals.build_roll_modal(_submit_roll, ctx.game, flow, check, skill, allow_skill_change=False)
    resolution.roll_check(ctx.game, flow, check, skill, taker)
    return build_flow_response(ctx, flow)


@control_handler("decision.ask_adjusted_roll", Flow, Role.ANYONE, StalenessPolicy.SHARED)
def _open_roll_modal(ctx: Context, flow: Flow, argument: DecisionArgument) -> Response:
    check, skill = require_check_and_skill(ctx, flow, argument)
    return modals.build_roll_modal(_submit_roll, ctx.game, flow, check, skill, allow_skill_change=True)


def _rebuild_roll_modal(ctx: Context, flow: Flow, argument: DecisionArgument) -> Response:
    check, skill = require_check_and_skill(ctx, flow, argument)
    return modals.build_roll_modal(_submit_roll, ctx.game, flow, check, skill, allow_skill_change="skill" in ctx.fields)


@control_handler("decision.adjusted_roll", Flow, Role.ANYONE, StalenessPolicy.SHARED, prefill=_rebuild_roll_modal)
def _submit_roll(ctx: Context, flow: Flow, argument: DecisionArgument) -> Response:
    modals.submit_roll_modal(ctx, flow, argument)
    return build_flow_response(ctx, flow)


def _make_decision_control[A](
    name: str, resolve_decision: Callable[[Context, Flow, A], None], role: Role = Role.ANYONE
) -> Control[Flow, A]:
    """Return a control that calls `resolve_decision` and responds with the flow's screen.

    `role` defaults to anyone, because each decision checks who may resolve it.
    """

    @wraps(resolve_decision)  # the argument is decoded by the annotation in `resolve_decision`
    def resolve_and_respond(ctx: Context, flow: Flow, argument: A) -> Response:
        resolve_decision(ctx, flow, argument)
        return build_flow_response(ctx, flow)

    return control_handler(name, Flow, role, StalenessPolicy.SHARED)(resolve_and_respond)


_choose_control = _make_decision_control("decision.choose", handlers.choose_option)
_choose_own_control = _make_decision_control("decision.choose_own", handlers.choose_own_option, Role.EXPLORER)
_crew_roll_control = _make_decision_control("decision.crew", handlers.roll_for_crew)
_insight_control = _make_decision_control("decision.insight", handlers.use_insight_card)
_assist_control = _make_decision_control("decision.assist", handlers.toggle_assistance, Role.EXPLORER)
_fate_control = _make_decision_control("decision.fate", handlers.spend_fate_point)
_accept_control = _make_decision_control("decision.accept", handlers.accept_failed_check)
_force_result_control = _make_decision_control("decision.decree", handlers.force_result, Role.GM)
_roll_remaining_control = _make_decision_control("decision.roll_remaining", handlers.roll_for_everyone_left, Role.GM)
_skip_control = _make_decision_control("decision.skip", handlers.skip_pending_decision, Role.GM)
_repeat_control = _make_decision_control("decision.repeat", handlers.repeat_previous_answers)


@control_handler("fight.mutiny", Flow, Role.GM, StalenessPolicy.SHARED)
def _start_mutiny_fight(ctx: Context, flow: Flow, decision_number: int) -> Response:
    decision = require_pending_decision(ctx, flow, decision_number, SkillCheck)
    if not can_fight_mutineers(ctx.game, decision):
        raise UserError("The mutineers cannot be fought now. Finish the test against them.")
    resolution.resume_flow(ctx.game, flow, decision, [build_mutiny_fight()], len(ctx.game.events))
    return build_flow_response(ctx, flow)
