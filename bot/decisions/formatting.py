"""Formats pending decisions as message text."""

from collections.abc import Iterator

from bot.ui import Text, format_subtext, get_explorer_name, join_markdown
from rules.campaign.assignment import find_best_taker, find_decision_officer
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption, SkillCheck, get_assignee_ids
from rules.flows import Decision, RecordedAnswer
from rules.game import Game
from rules.ships import checks
from rules.skills import sum_modifiers

MAX_DECISION_BUTTONS = 5
_ROLE_LABELS = {Role.GM: "the GM", Role.CAPTAIN: "the Captain", Role.EXPLORER: "any explorer", Role.ANYONE: "anyone"}


def format_assignees(game: Game, decision: Decision) -> str:
    """Return the names, or the role, of those who can resolve `decision`."""
    if decision.secret or (decision.by is Role.CAPTAIN and not decision.only and not game.captain):
        return _ROLE_LABELS[Role.GM]
    if officer := find_decision_officer(game, decision):
        return f"{officer.name} first, though others can step in"
    assignee_ids = get_assignee_ids(decision)
    if len(assignee_ids) > 4:
        return f"any of {len(assignee_ids)} explorers"
    names = [get_explorer_name(game, explorer_id) for explorer_id in assignee_ids]
    return " or ".join(names) or _ROLE_LABELS[decision.by]


def format_skill_modifier(game: Game, check: SkillCheck, skill: str) -> str:
    """Return `skill` with its total modifier in `check`, such as `Command +10`."""
    total = sum_modifiers(checks.list_check_modifiers(game, check, skill))
    return f"{skill} {total:+}"


def format_decision_summary(game: Game, decision: Decision) -> str:
    """Return a short phrase for what `decision` requires: a choice, a roll or a Fate Point decision."""
    if not isinstance(decision, SkillCheck):
        return "to choose"
    if decision.setback:
        return "failed, and may spend a Fate Point"
    skill_labels = [format_skill_modifier(game, decision, skill) for skill in decision.skills[:3]]
    return " or ".join(skill_labels) + "…" * (len(decision.skills) > 3)


def format_option_label(game: Game, option: ChoiceOption) -> str:
    """Return the label of `option`, followed by the current name of `option.who`, if it is set."""
    return f"{option.label} {get_explorer_name(game, option.who)}" if option.who else option.label


def format_decision_prompt(game: Game, decision: Decision) -> Iterator[Text]:
    """Yield the prompt of `decision`, its option details, and a line with its assignees and modifiers."""
    yield t"**{decision.prompt}**"
    notes = [f"For {format_assignees(game, decision)}"]
    if isinstance(decision, Choice) and len(decision.options) <= MAX_DECISION_BUTTONS:
        yield from (t"- {option.label}: {option.detail}" for option in decision.options if option.detail)
    elif isinstance(decision, SkillCheck) and decision.setback:
        notes.append("the test failed: spend a Fate Point to re-roll it, or accept the failure")
    elif isinstance(decision, SkillCheck):
        modifiers_per_skill = [checks.list_check_modifiers(game, decision, skill) for skill in decision.skills]
        notes += dict.fromkeys(
            f"{modifier.reason} {modifier.value:+}" for modifiers in modifiers_per_skill for modifier in modifiers
        )
        if best_taker := find_best_taker(game, decision):
            notes.append(f"best on the sheets: {best_taker.name}")
        if decision.helpers:
            helper_names = (get_explorer_name(game, explorer_id) for explorer_id in decision.helpers)
            notes.append(f"assisted by {' and '.join(helper_names)}")
        if decision.opponent:
            notes.append(f"opposed by {decision.opponent.name}")
    yield format_subtext(join_markdown(" · ", notes))


def format_repeated_answers(game: Game, answers: list[RecordedAnswer]) -> Text:
    """Return a line that says what **Same for the rest** will do with `answers`."""

    def describe_answer(answer: RecordedAnswer) -> str:
        if answer.option:
            return f"“{answer.option}”"
        other_taker = "the crew" if answer.npc_target is None else "an NPC"
        taker_name = get_explorer_name(game, answer.taker) if answer.taker else other_taker
        return f"{taker_name} rolls {answer.skill}" + f" at {answer.modifier:+}" * bool(answer.modifier)

    steps = ", then ".join(map(describe_answer, answers))
    return format_subtext(f"Same for the rest: {steps}, each time. It stops and asks again after a bad result.")
