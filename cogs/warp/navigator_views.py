"""The parts of a voyage's screens that belong to a posted Navigator's passage, and their controls."""

from collections.abc import Iterator

from bot.core.context import Context, Response
from bot.core.controls import StaleControlError, StalenessPolicy, control_handler
from bot.decisions import run_and_respond
from bot.ui import PRIMARY, ScreenPart, SelectField, SelectOption, TextField, format_count, format_subtext
from rules.crew import MAX_TARGET_NUMBER, Explorer, Role
from rules.errors import UserError
from rules.formatting import format_modifiers
from rules.game import Game
from rules.ships.models import get_flagship
from rules.skills import MAX_TOTAL_MODIFIER
from rules.warp import navigation, overrides
from rules.warp.models import Voyage
from rules.warp.passage import CHARTED_COURSE_BONUS, EXIT_STAGE, MAX_PASSAGE_DAYS, MAX_WARP_DAY_RATIO
from rules.warp.projections import VoyageProjection
from rules.warp.tables import load_warp_tables

MAX_BEACON_MODIFIER = 2 * MAX_TOTAL_MODIFIER + MAX_TARGET_NUMBER
_TARGET_FIELD_SKILLS = {"navigation": navigation.NAVIGATION_SKILL, "perception": navigation.PERCEPTION_SKILL}
_COURSE_LABELS = {True: f"Passed: {CHARTED_COURSE_BONUS.value:+} to each leg's d10", False: "Failed: no bonus"}
_HEADING_LABELS = {False: "On course", True: "Off course"}


def build_passage_summary(projection: VoyageProjection) -> Iterator[ScreenPart]:
    """Yield the modifiers to steering before it is rolled, and its result after the arrival."""
    if not (passage := projection.passage):
        return
    if passage.is_off_course:
        yield t"**The ship was off course.**"
    if passage.steering:
        yield format_subtext(f"Steering: {passage.steering.name.lower()}, so {passage.steering.summary}")
    elif passage.modifiers and not (projection.sailed or projection.ending):
        yield format_subtext(f"To {navigation.NAVIGATION_SKILL}: {format_modifiers(passage.modifiers)}")
    elif passage.calendar_drift_days and not projection.ending:
        yield format_subtext(f"{projection.elapsed + passage.calendar_drift_days:,} days have passed in realspace")


def build_target_prompt(game: Game, voyage: Voyage) -> ScreenPart:
    """Return a button for the target numbers that the secret tests need, if the Navigator's sheet lacks any."""
    if not voyage.passage or voyage.sailed or voyage.ending or not (skills := navigation.list_unknown_skills(game)):
        return None
    return [
        f"The Navigator's sheet has no {' or '.join(skills)}. Until it does, the secret tests assume the Crew Rating "
        f"of {get_flagship(game).effective_crew_rating}.",
        _open_target_modal.build_button(voyage, "Enter target numbers…", style=PRIMARY),
    ]


def _require_own_navigator(game: Game) -> Explorer:
    if not (navigator := navigation.find_navigator(game)):
        raise StaleControlError
    if not game.can_control(navigator):
        raise UserError(f"Only {navigator.name} or a GM can enter the Navigator's target numbers.")
    return navigator


@control_handler("warp.ask_targets", Voyage, Role.EXPLORER, StalenessPolicy.SHARED)
def _open_target_modal(ctx: Context, voyage: Voyage) -> Response:
    navigator, hint = _require_own_navigator(ctx.game), "The sheet's number, before modifiers. It is saved."
    fields = [
        TextField(field_id, f"{skill} target number", navigator.get_sheet_target(skill), hint, max_length=8)
        for field_id, skill in _TARGET_FIELD_SKILLS.items()
    ]
    return _submit_targets.build_modal(voyage, "The Navigator's target numbers", *fields)


@control_handler("warp.targets", Voyage, Role.EXPLORER, StalenessPolicy.SHARED, prefill=_open_target_modal.handler)
def _submit_targets(ctx: Context, voyage: Voyage) -> Response:
    navigator = _require_own_navigator(ctx.game)
    for field_id, skill in _TARGET_FIELD_SKILLS.items():
        target = ctx.fields.get_int(field_id, f"The {skill} target number", 1, MAX_TARGET_NUMBER)
        navigator.set_target(skill, target)
        ctx.game.log_note(f"{skill} is {target}", explorer_id=navigator.id)
    return run_and_respond(ctx, voyage)


def build_passage_gm_section(voyage: Voyage) -> Iterator[ScreenPart]:
    """Yield the hidden results of the passage of `voyage`, if it has one."""
    if not (passage := voyage.passage):
        return
    if passage.steering:
        row = load_warp_tables().steering[passage.steering]
        yield t"🔒 **True duration: {format_count(voyage.length, 'day')}** · {voyage.days_left} left"
        yield f"Steering: {row.name.lower()}, so {row.summary}"
    yield f"Base duration: {format_count(passage.base_days, 'day')}" + (
        ", doubled by a hidden Warp Stasis" * bool(voyage.course.unforeseen)
    )
    if passage.is_course_charted is not None:
        yield f"Stage 3 · {_COURSE_LABELS[passage.is_course_charted]}"
    if passage.is_off_course:
        yield t"🔒 **The ship is off course.**"


def build_passage_gm_buttons(voyage: Voyage) -> ScreenPart:
    if not voyage.passage or voyage.passage.stage >= EXIT_STAGE:
        return None
    return [
        _open_passage_modal.build_button(voyage, "Base, route and time…"),
        _open_overrule_modal.build_button(voyage, "Overrule a stage…"),
    ]


@control_handler("warp.ask_passage", Voyage, Role.GM)
def _open_passage_modal(ctx: Context, voyage: Voyage) -> Response:
    passage = voyage.require_passage()
    route_hint = "Established +30, open warp +20, unknown or stormy -10 or worse"
    ratio_hint = "The book's average is 12. It is kept for the Navigator's later voyages"
    return _submit_passage.build_modal(
        voyage,
        "Base, route and time",
        TextField("base", "Base duration in days", passage.base_days, "Players are not told", max_length=8),
        TextField("route", "The route's modifier to Navigation (Warp)", passage.route.value, route_hint, max_length=8),
        TextField(
            "ratio", "Calendar days for each warp day", ctx.game.campaign.warp_day_ratio, ratio_hint, max_length=8
        ),
    )


@control_handler("warp.passage", Voyage, Role.GM)
def _submit_passage(ctx: Context, voyage: Voyage) -> Response:
    overrides.set_passage_terms(
        ctx.game,
        voyage,
        base_days=ctx.fields.get_int("base", "The base duration", 1, MAX_PASSAGE_DAYS),
        route_modifier=ctx.fields.get_int("route", "The route's modifier", -MAX_TOTAL_MODIFIER, MAX_TOTAL_MODIFIER),
        warp_day_ratio=ctx.fields.get_int("ratio", "The calendar days for each warp day", 1, MAX_WARP_DAY_RATIO),
    )
    return run_and_respond(ctx, voyage)


def _build_flag_options(labels: dict[bool, str], current_value: bool | None) -> list[SelectOption]:
    return [SelectOption(str(value), label, selected=value is current_value) for value, label in labels.items()]


@control_handler("warp.ask_overrule", Voyage, Role.GM)
def _open_overrule_modal(ctx: Context, voyage: Voyage) -> Response:
    passage, hint = voyage.require_passage(), "Blank: leave it to the dice"
    steering_options = [
        SelectOption(row.id, row.name, row.summary.capitalize(), selected=row.id == passage.steering)
        for row in load_warp_tables().steering.rows
    ]
    return _submit_overrule.build_modal(
        voyage,
        "Overrule a stage",
        TextField("estimate", "1. The estimate, in days", passage.estimate, hint, required=False, max_length=8),
        TextField(
            "beacon", "2. The Astronomican's modifier", passage.beacon_modifier, hint, required=False, max_length=8
        ),
        SelectField(
            "course",
            "3. The course",
            _build_flag_options(_COURSE_LABELS, passage.is_course_charted),
            hint,
            required=False,
        ),
        SelectField("steering", "4. Steering", steering_options, hint, required=False),
        SelectField(
            "heading",
            "4. On or off course",
            _build_flag_options(_HEADING_LABELS, passage.is_off_course),
            hint,
            required=False,
        ),
    )


@control_handler("warp.overrule", Voyage, Role.GM)
def _submit_overrule(ctx: Context, voyage: Voyage) -> Response:
    fields, flags = ctx.fields, {str(value): value for value in (True, False)}

    def get_optional_int(field_id: str, label: str, min_value: int, max_value: int) -> int | None:
        return fields.get_int(field_id, label, min_value, max_value) if fields.get_text(field_id) else None

    overrides.overrule_stages(
        ctx.game,
        voyage,
        estimate=get_optional_int("estimate", "The estimate", 1, MAX_PASSAGE_DAYS),
        beacon_modifier=get_optional_int("beacon", "The modifier", -MAX_BEACON_MODIFIER, MAX_BEACON_MODIFIER),
        is_course_charted=flags.get(fields.get_text("course")),
        steering=fields.get_text("steering"),
        is_off_course=flags.get(fields.get_text("heading")),
    )
    return run_and_respond(ctx, voyage)
