"""The modal for a skill check: its explorer, target number, modifier and optional manual roll."""

from bot.core.context import Context
from bot.core.controls import Control
from bot.decisions.arguments import DecisionArgument
from bot.decisions.handlers import list_eligible_explorers, require_check_and_skill
from bot.shared.inputs import MANUAL_ROLL_FIELD, parse_manual_roll
from bot.ui import ModalSpec, SelectField, SelectOption, TextField
from rules.campaign import resolution
from rules.campaign.assignment import find_check_taker
from rules.crew import MAX_TARGET_NUMBER, Explorer
from rules.decisions import SkillCheck
from rules.flows import Flow
from rules.game import Game
from rules.skill_tests import find_immunity
from rules.skills import MAX_TOTAL_MODIFIER

MAX_MODAL_FIELDS = 5
_FATE_USES: dict[str, resolution.FateUse] = {"bonus": "bonus", "degree": "degree"}
_FATE_OPTIONS = [
    SelectOption("bonus", "+10 to this test", "Spent before the roll"),
    SelectOption("degree", "+1 degree of success", "Spent only if the test passes"),
]


def is_target_needed(check: SkillCheck, skill: str, taker: Explorer) -> bool:
    """Return whether `taker` must enter a target number before `check` can be answered with `skill`."""
    is_exempt = taker.is_untrained_advanced(skill) or find_immunity(taker, check.tags, skill)
    return not (is_exempt or taker.has_known_target(skill))


def build_roll_modal(
    submit_control: Control[Flow, DecisionArgument],
    game: Game,
    flow: Flow,
    check: SkillCheck,
    skill: str,
    *,
    allow_skill_change: bool,
) -> ModalSpec:
    """Return the modal for rolling `check` with `skill`, to be submitted to `submit_control`.

    If `allow_skill_change`, the user can select another of the check's skills.
    """
    taker = find_check_taker(game, check)
    fields: list[TextField | SelectField] = []
    if allow_skill_change and len(check.skills) > 1:
        fields.append(
            SelectField("skill", "Skill", [SelectOption(name, name, selected=name == skill) for name in check.skills])
        )
    saved_target = taker.get_sheet_target(skill) if taker and not fields else None
    is_target_optional = bool(fields and taker)
    hint = "The sheet's number, before modifiers. It is saved."
    if taker and saved_target is not None and not taker.has_known_target(skill):
        hint = "Assumed from the characteristic alone. Correct it if you are trained. It is saved."
    if is_target_optional:
        hint += " Blank: use the saved number."
    label = "Target number" if fields else f"{skill} target number"
    fields += [
        TextField("target", label, saved_target, hint, required=not is_target_optional, max_length=8),
        TextField("modifier", "Situational modifier", hint="Such as +10 or -20", required=False, max_length=8),
        MANUAL_ROLL_FIELD,
    ]
    if game.is_gm and len(check.only) != 1:
        options = [
            SelectOption(explorer.id, explorer.name, selected=explorer is taker)
            for explorer in list_eligible_explorers(game, check)
        ]
        fields.append(SelectField("who", "Explorer", options, "Blank: an NPC rolls.", required=False))
    if allow_skill_change and taker and taker.fate and len(fields) < MAX_MODAL_FIELDS:
        fields.append(SelectField("fate", "Spend a Fate Point", _FATE_OPTIONS, "Blank: spend none.", required=False))
    title = f"{taker.name}: {skill}" if taker and not allow_skill_change else check.prompt
    argument = DecisionArgument(check.number, check.skills.index(skill))
    return submit_control.build_modal(flow, title, *fields, argument=argument)


def submit_roll_modal(ctx: Context, flow: Flow, argument: DecisionArgument) -> None:
    """Roll the check with the values of the submitted modal. Raises UserError if one is invalid."""
    game = ctx.game
    check, skill = require_check_and_skill(ctx, flow, argument)
    skill, taker = ctx.fields.get_text("skill") or skill, find_check_taker(game, check)
    if game.is_gm and len(check.only) != 1:
        taker = game.entities.get(Explorer, ctx.fields.get_text("who")) if ctx.fields.get_text("who") else None
    base_target: int | None = ctx.fields.get_int(
        "target", f"The {skill} target number", 1, MAX_TARGET_NUMBER, taker.get_sheet_target(skill) if taker else None
    )
    if taker and not ctx.fields.get_text("target"):
        base_target = None  # an assumed number is not saved unless the user confirms it
    situational_modifier = ctx.fields.get_int("modifier", "The modifier", -MAX_TOTAL_MODIFIER, MAX_TOTAL_MODIFIER, 0)
    resolution.roll_check(
        game,
        flow,
        check,
        skill,
        taker,
        base_target=base_target,
        situational_modifier=situational_modifier,
        roll=parse_manual_roll(ctx.fields.get_text("d100")),
        fate_use=_FATE_USES.get(ctx.fields.get_text("fate"), ""),
    )
