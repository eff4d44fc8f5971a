"""Controls for the Captain's colony orders: harvest, construction, investment and leadership."""

from typing import cast

from bot.core.context import Context, Response
from bot.core.controls import StalenessPolicy, control_handler
from bot.shared.inputs import build_name_field
from bot.ui import MAX_SELECT_OPTIONS, ModalSpec, SelectField, SelectOption, TextField
from cogs.colony import formatting
from cogs.colony.control_helpers import post_new_endeavours, run_colony_and_respond
from rules.colony import changes, construction, creation, fortunes, harvest, investment, leaders, tables
from rules.colony.models import MAX_CHARTER_LENGTH, Colony, HarvestPolicy
from rules.colony.tables import COLONY_TRAITS, ColonyTrait
from rules.crew import Explorer, Role
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.worlds import deposits

NO_DEPOSIT_VALUE = "none"


@control_handler("colony.ask_harvest", Colony, Role.CAPTAIN, StalenessPolicy.BROWSE)
def open_harvest_modal(ctx: Context, colony: Colony) -> ModalSpec:
    changes.require_running(colony)
    current_order, available_deposits = colony.harvest, harvest.list_harvestable_deposits(ctx.game, colony)
    if not (available_deposits or current_order):
        hint = "Survey it with /explore survey." if colony.world else "A GM can give it one with /colony adjust."
        raise UserError(f"{colony.name} has no {'known deposit' if colony.world else 'saved world'} to work. {hint}")
    available_deposits.sort(
        key=lambda deposit: (not (current_order and current_order.deposit == deposit.id), -deposit.abundance)
    )
    deposit_options = [
        SelectOption(
            deposit.id,
            f"{deposits.get_known_name(deposit)}, Abundance {deposit.abundance}",
            f"Suits it: {formatting.format_bonuses(colony.row.suited.bonus, colony.row.suited.value)}"
            if deposit.category in colony.row.suits
            else "",
            None if deposit.revealed else "🔒",
            selected=index == 0,
        )
        for index, deposit in enumerate(available_deposits[: MAX_SELECT_OPTIONS - 1])
    ]
    is_conservative = bool(current_order and current_order.conservative)
    pace_options = [
        SelectOption("full", "In full", selected=not is_conservative),
        SelectOption(
            "gentle",
            "Conservatively",
            "Organics only: value -2, and 1d10 less is taken each year",
            selected=is_conservative,
        ),
    ]
    policy_options = [
        SelectOption(key, text.capitalize(), selected=key == colony.policy)
        for key, text in harvest.POLICY_LABELS.items()
    ]
    return _submit_harvest.build_modal(
        colony,
        "Harvest",
        SelectField(
            "deposit",
            "Deposit",
            [*deposit_options, SelectOption(NO_DEPOSIT_VALUE, "Harvest nothing", selected=not deposit_options)],
        ),
        SelectField(
            "pace", "Pace", pace_options if any(deposit.category == "organic" for deposit in available_deposits) else []
        ),
        SelectField("policy", "At each cycle's end", policy_options, "Reinvest for growth, or take Profit Factor"),
    )


@control_handler("colony.harvest", Colony, Role.CAPTAIN, StalenessPolicy.SHARED, prefill=open_harvest_modal.handler)
def _submit_harvest(ctx: Context, colony: Colony) -> Response:
    deposit_id = ctx.fields.get_text("deposit").replace(NO_DEPOSIT_VALUE, "")
    harvest.set_harvest(ctx.game, colony, deposit_id, conservative=ctx.fields.get_text("pace") == "gentle")
    harvest.set_policy(ctx.game, colony, cast("HarvestPolicy", ctx.fields.get_text("policy") or colony.policy))
    return run_colony_and_respond(ctx, colony)


@control_handler("colony.ask_invest", Colony, Role.CAPTAIN, StalenessPolicy.BROWSE)
def open_invest_modal(ctx: Context, colony: Colony) -> ModalSpec:
    changes.require_running(colony)
    hint = f"Spent for good. Each point adds 1 to the next growth roll (1d10+{colony.growth_bonus}). It grows on 8+."
    return _submit_investment.build_modal(
        colony, "Invest in growth", TextField("points", "Profit Factor to spend", 1, hint, max_length=4)
    )


@control_handler("colony.invest", Colony, Role.CAPTAIN)
def _submit_investment(ctx: Context, colony: Colony) -> Response:
    investment.invest_in_growth(
        ctx.game, colony, ctx.fields.get_int("points", "The investment", 1, investment.GUARANTEED_GROWTH_BONUS)
    )
    return run_colony_and_respond(ctx, colony)


@control_handler("colony.ask_build", Colony, Role.CAPTAIN, StalenessPolicy.BROWSE)
def open_build_modal(ctx: Context, colony: Colony) -> ModalSpec:
    is_rival = ctx.game.is_gm and colony.stage == "rival"
    if not is_rival:
        changes.require_running(colony)
    building_options = [
        SelectOption(
            building.id, f"{building.row.name} ({building.condition})", formatting.format_bonuses(building.row.working)
        )
        for building in construction.list_unmet_needs(colony)
    ]
    for row, trait in sorted(
        construction.iter_available_upgrades(colony),
        key=lambda offer: not construction.is_free_upgrade(colony, offer[0].id),
    ):
        label = f"{row.name} ({trait.title()})" if trait else row.name
        if construction.is_free_upgrade(colony, row.id):
            label += ", free"
        bonus_text = formatting.format_bonuses(
            {trait: row.chosen} if trait else row.by_type.get(colony.type, row.bonus), row.value
        )
        building_options.append(
            SelectOption(f"{row.id}:{trait or ''}", label, ". ".join(filter(None, [bonus_text, row.summary])))
        )
    if not building_options:
        raise UserError(f"{colony.name} needs nothing, and has no room for another upgrade until it grows.")
    method_options = [
        SelectOption("endeavour", "Begin a Lesser Endeavour", selected=not colony.recording),
        SelectOption(
            "now",
            "Record it: the totals already include it" if colony.recording else "It is built at once",
            selected=bool(colony.recording),
        ),
    ]
    return _submit_build.build_modal(
        colony,
        "Build",
        SelectField("what", "What", building_options, "Each takes a Lesser Endeavour, unless it is free"),
        TextField(
            "note",
            "Note",
            hint="What a facility makes, or who contacts are",
            required=False,
            max_length=MAX_NAME_LENGTH,
        ),
        SelectField("how", "How", method_options if ctx.game.is_gm and not is_rival else []),
    )


@control_handler("colony.build", Colony, Role.CAPTAIN)
def _submit_build(ctx: Context, colony: Colony) -> Response:
    selected_id, is_upgrade, trait = ctx.fields.get_text("what").partition(":")
    immediately = ctx.fields.get_text("how") == "now" or colony.stage == "rival"
    if is_upgrade:
        construction.build_upgrade(
            ctx.game,
            colony,
            selected_id,
            cast("ColonyTrait | None", trait or None),
            ctx.fields.get_text("note"),
            immediately=immediately,
        )
    else:
        construction.build_infrastructure(ctx.game, colony, selected_id, immediately=immediately)
    post_new_endeavours(ctx.game)
    return run_colony_and_respond(ctx, colony)


@control_handler("colony.ask_representative", Colony, Role.CAPTAIN, StalenessPolicy.BROWSE)
def open_representative_modal(ctx: Context, colony: Colony) -> ModalSpec:
    leader_tables = tables.load_leader_tables()
    type_options = [SelectOption(row.id, row.name, row.summary) for row in leader_tables.representatives.rows]
    fields: list[TextField | SelectField] = [
        SelectField("type", "Type", type_options),
        build_name_field(required=False),
    ]
    if ctx.game.is_gm:
        personality_options = [
            SelectOption(row.id, row.name, formatting.format_bonuses(row.bonus))
            for row in leader_tables.personalities.rows
            if not row.more
        ]
        trait_options = [SelectOption(trait, trait.title()) for trait in COLONY_TRAITS]
        fields += [
            _build_bonus_field(leaders.DEFAULT_LEADER_BONUS, "4 leaves the colony's value as it is"),
            SelectField(
                "personalities", "Personality", personality_options, "Blank: rolled", False, leaders.MAX_PERSONALITIES
            ),
            SelectField("favoured", "A +1 of your choice goes to", trait_options, "For Ties With… or Potential", False),
        ]
    return _submit_representative.build_modal(colony, "Appoint a Representative", *fields)


@control_handler("colony.representative", Colony, Role.CAPTAIN)
def _submit_representative(ctx: Context, colony: Colony) -> Response:
    leaders.appoint_representative(
        ctx.game,
        colony,
        ctx.fields.get_text("type"),
        ctx.fields.get_text("name"),
        ctx.fields.get_int("bonus", "The Bonus", 0, leaders.MAX_LEADER_BONUS, leaders.DEFAULT_LEADER_BONUS),
        ctx.fields.get("personalities", []),
        cast("ColonyTrait | None", ctx.fields.get_text("favoured") or None),
    )
    return run_colony_and_respond(ctx, colony)


def open_governor_modal(ctx: Context, colony: Colony) -> ModalSpec:
    if not ctx.game.crew:
        raise UserError("Nobody is aboard to put in charge. Players use /crew join.")
    explorer_field = SelectField(
        "who", "Explorer", [SelectOption(explorer.id, explorer.name) for explorer in ctx.game.crew]
    )
    return _submit_governor.build_modal(
        colony, "Put an explorer in charge", explorer_field, _build_bonus_field(None, "Blank: from their sheet")
    )


@control_handler("colony.governor", Colony, Role.CAPTAIN)
def _submit_governor(ctx: Context, colony: Colony) -> Response:
    bonus = None
    if ctx.fields.get_text("bonus"):
        bonus = ctx.fields.get_int("bonus", "The Bonus (the tens digit)", 0, leaders.MAX_LEADER_BONUS)
    leaders.appoint_explorer(ctx.game, colony, ctx.game.entities.require(Explorer, ctx.fields.get_text("who")), bonus)
    return run_colony_and_respond(ctx, colony)


def _build_bonus_field(value: int | None, hint: str) -> TextField:
    return TextField("bonus", "Best of Int, Per and Fel Bonus", value, hint, required=False, max_length=4)


def open_charter_modal(ctx: Context, colony: Colony) -> ModalSpec:
    return _submit_charter.build_modal(
        colony,
        "The charter",
        build_name_field(colony.name),
        TextField(
            "charter",
            "Its purpose and terms",
            colony.charter,
            required=False,
            max_length=MAX_CHARTER_LENGTH,
            multiline=True,
        ),
    )


@control_handler("colony.charter", Colony, Role.CAPTAIN, StalenessPolicy.SHARED, prefill=open_charter_modal)
def _submit_charter(ctx: Context, colony: Colony) -> Response:
    changes.require_dynasty_owned(colony)
    creation.rename_colony(ctx.game, colony, ctx.fields.get_text("name"))
    creation.set_charter(colony, ctx.fields.get_text("charter"))
    ctx.game.log_note(f"The charter of {colony.name} is edited")
    changes.finalize_change(ctx.game, colony)
    return run_colony_and_respond(ctx, colony)


def dismiss_colony_leader(ctx: Context, colony: Colony) -> Response:
    leaders.dismiss_leader(ctx.game, colony)
    return run_colony_and_respond(ctx, colony)


def toggle_penance(ctx: Context, colony: Colony) -> Response:
    harvest.set_penance(ctx.game, colony, penance=not colony.penance)
    return run_colony_and_respond(ctx, colony)


def lend_colony_garrison(ctx: Context, colony: Colony) -> Response:
    construction.lend_garrison(ctx.game, colony)
    return run_colony_and_respond(ctx, colony)


def collect_colony_treasures(ctx: Context, colony: Colony) -> Response:
    return run_colony_and_respond(ctx, colony, construction.collect_treasures(ctx.game, colony))


def request_affliction_ruling(ctx: Context, colony: Colony) -> Response:
    return run_colony_and_respond(ctx, colony, fortunes.build_affliction_ruling(colony))
