"""The modals in which a GM pastes a stat block to start a fight or to add foes to one."""

from dataclasses import dataclass

from bot.core.context import Context, Response
from bot.core.control_arguments import CompositeArgument
from bot.core.controls import StalenessPolicy, control_handler
from bot.core.screens import build_live_screen
from bot.decisions import run_and_respond
from bot.ui import ModalSpec, SelectField, SelectOption, TextField
from rules.campaign.engine import run_effects
from rules.crew import Role
from rules.errors import UserError
from rules.fight import roster, setup, turns
from rules.fight.context import FightContext
from rules.fight.models import (
    DEFAULT_COVER_POINTS,
    MAX_COMBATANTS,
    MAX_DISTANCE,
    Environment,
    Fight,
    FightSide,
    FoeGroup,
)
from rules.models import Campaign
from rules.sheets.models import ParsedSheet
from rules.sheets.parser import parse_stat_block
from rules.text import validate_name

MAX_STAT_BLOCK_LENGTH = 4000
_KIND_LABELS = {
    "major": "Major: takes Critical Damage instead of dying from it",
    "hidden": "Hidden until you reveal them",
    "ally": "On the explorers' side",
}


@dataclass(frozen=True)
class StartOptions(CompositeArgument):
    """The options of `/fight start` that are not part of the foe group."""

    cover_points: int = DEFAULT_COVER_POINTS
    surprised: FightSide | None = None
    environment: Environment | None = None
    team: str | None = None


def start_fight(ctx: Context, name: str, group: FoeGroup, options: StartOptions) -> Response:
    game = ctx.game
    fight = setup.create_fight(
        game,
        name,
        setup.list_team(game, options.team),
        [group],
        distance=group.distance or 1,
        surprised=options.surprised,
        cover_points=options.cover_points,
        environment=[options.environment] if options.environment else [],
    )
    run_effects(game, fight, first_event_index=0)
    return build_live_screen(game, fight, force_new_message=True)


def parse_foe_sheet(text: str) -> ParsedSheet:
    """Return the stat block in `text`. Raises UserError if it is ambiguous or lacks Wounds."""
    sheet = parse_stat_block(text)
    if sheet.ambiguities:
        raise UserError(
            f"{sheet.ambiguities[0].question} Edit the text so that it has one reading, as in WS 35, BS 40."
        )
    if not sheet.profile.wounds:
        raise UserError("The stat block has no Wounds. Add a line such as Wounds: 12.")
    return sheet


def _build_fields(
    count: int, distance: int, kinds: list[str], allowed_kinds: list[str]
) -> list[TextField | SelectField]:
    options = [SelectOption(kind, _KIND_LABELS[kind], selected=kind in kinds) for kind in allowed_kinds]
    hint = "Characteristics, Wounds, armour, skills, talents, traits and weapons"
    return [
        TextField("stat_block", "Stat block", hint=hint, max_length=MAX_STAT_BLOCK_LENGTH, multiline=True),
        TextField("name", "Name", hint="Leave it blank to use the stat block's", required=False, max_length=60),
        TextField("count", "How many", count, max_length=3),
        TextField("distance", "Metres from the other side", distance, max_length=5),
        SelectField("kinds", "They are", options, required=False, max_values=len(options)),
    ]


def _read_group(ctx: Context) -> FoeGroup:
    fields = ctx.fields
    sheet, kinds = parse_foe_sheet(fields.get_text("stat_block")), fields.get("kinds", [])
    return FoeGroup(
        name=validate_name(fields.get_text("name") or sheet.name or "Foe"),
        profile=sheet.profile,
        count=fields.get_int("count", "How many", 1, MAX_COMBATANTS - 1),
        distance=fields.get_int("distance", "The distance", 1, MAX_DISTANCE),
        minor="major" not in kinds,
        hidden="hidden" in kinds,
        side="explorers" if "ally" in kinds else "foes",
    )


def build_start_modal(ctx: Context, count: int, distance: int, kinds: list[str], options: StartOptions) -> ModalSpec:
    fields = _build_fields(count, distance, kinds, ["major"])
    return _submit_start.build_modal(ctx.game.campaign, "Start a fight", *fields, argument=options)


def build_add_modal(fight: Fight, count: int, distance: int, kinds: list[str]) -> ModalSpec:
    return _submit_add.build_modal(fight, "Add to the fight", *_build_fields(count, distance, kinds, [*_KIND_LABELS]))


@control_handler("fight.start_pasted", Campaign, Role.GM, StalenessPolicy.SHARED)
def _submit_start(ctx: Context, campaign: Campaign, options: StartOptions) -> Response:
    group = _read_group(ctx)
    return start_fight(ctx, group.name, group, options)


@control_handler("fight.add_pasted", Fight, Role.GM, StalenessPolicy.SHARED)
def _submit_add(ctx: Context, fight: Fight) -> Response:
    fight_ctx = FightContext(ctx.game, fight)
    turns.require_ongoing(fight_ctx)
    roster.add_group(fight_ctx, _read_group(ctx))
    run_effects(ctx.game, fight, first_event_index=0)
    return run_and_respond(ctx, fight) if ctx.is_from_private_message else ctx.build_summary()
