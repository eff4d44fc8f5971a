"""Building, disrupting and using infrastructure and Support Upgrades. Each takes a Lesser Endeavour."""

from collections.abc import Iterator

from rules.colony import changes, tables
from rules.colony.creation import start_colony_endeavour
from rules.colony.models import (
    MAX_INFRASTRUCTURE,
    MAX_UPGRADES,
    Colony,
    ColonyEffect,
    Infrastructure,
    InfrastructureCondition,
    SupportUpgrade,
)
from rules.colony.tables import COLONY_TRAITS, ColonyTrait, SupportUpgradeRow
from rules.crew import Role
from rules.endeavours import services
from rules.endeavours.models import Endeavour, EndeavourLedger
from rules.errors import UserError
from rules.flows import Effects, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent
from rules.text import validate_name
from rules.treasure import inventory
from rules.treasure.effects import GainTreasure

MAX_TREASURES_PER_COLLECTION = 20

type ColonyBuilding = Infrastructure | SupportUpgrade


def format_building_name(building: ColonyBuilding) -> str:
    return (
        f"{building.row.name} ({building.trait.title()})"
        if isinstance(building, SupportUpgrade) and building.trait
        else building.row.name
    )


def find_building(colony: Colony, building_id: str) -> ColonyBuilding | None:
    buildings: list[ColonyBuilding] = [*colony.infrastructure, *colony.upgrades]
    return next((building for building in buildings if building.id == building_id), None)


def list_unmet_needs(colony: Colony) -> list[Infrastructure]:
    """Return the needed or disrupted infrastructure that has no Endeavour, one per type and condition."""
    unassigned = (
        building
        for building in reversed(colony.infrastructure)
        if building.condition != "working" and not building.endeavour
    )
    return list({(building.type, building.condition): building for building in unassigned}.values())


def has_upgrade_slot(colony: Colony) -> bool:
    """Return whether `colony` has fewer upgrades than its Size. The free founding upgrade is not counted."""
    has_free_upgrade = colony.gift_taken and any(upgrade.type == colony.row.gift for upgrade in colony.upgrades)
    return len(colony.upgrades) - has_free_upgrade < colony.size


def iter_available_upgrades(
    colony: Colony, *, ignore_size: bool = False
) -> Iterator[tuple[SupportUpgradeRow, ColonyTrait | None]]:
    """Yield each (upgrade row, chosen characteristic) that `colony`'s limits allow it to add."""
    owned = {(upgrade.type, upgrade.trait) for upgrade in colony.upgrades}
    has_slot = ignore_size or has_upgrade_slot(colony)
    for row in tables.load_colony_tables().upgrades.rows:
        if len(colony.upgrades) < MAX_UPGRADES and (has_slot or is_free_upgrade(colony, row.id)):
            traits = COLONY_TRAITS if row.chosen else (None,)
            yield from ((row, trait) for trait in traits if not (row.once and (row.id, trait) in owned))


def is_free_upgrade(colony: Colony, type_id: str) -> bool:
    return bool(type_id) and type_id == colony.row.gift and not colony.gift_taken


def grant_upgrade(game: Game, colony: Colony, type_id: str, trait: ColonyTrait | None = None) -> None:
    """Add a finished upgrade regardless of Size."""
    if (tables.load_colony_tables().upgrades[type_id], trait) not in iter_available_upgrades(colony, ignore_size=True):
        game.log_note(f"{colony.name} cannot have another such upgrade")
        return
    upgrade = SupportUpgrade(
        id=game.entities.generate_id(), type=type_id, trait=trait, endeavour=_PLACEHOLDER_ENDEAVOUR_ID
    )
    colony.upgrades.append(upgrade)
    _complete_building(game, colony, upgrade)


def build_infrastructure(game: Game, colony: Colony, building_id: str, *, immediately: bool = False) -> None:
    """Start an Endeavour to build or repair `building_id`, or complete it `immediately` (GM only)."""
    _require_build_allowed(game, colony, immediately=immediately)
    building = find_building(colony, building_id)
    if not isinstance(building, Infrastructure) or building.condition == "working" or building.endeavour:
        raise UserError("That is already working, or an Endeavour to build it has already begun.")
    if immediately:
        _complete_building(game, colony, building)
    else:
        _start_building_endeavour(game, colony, building, "Build" if building.condition == "needed" else "Repair")


def build_upgrade(
    game: Game,
    colony: Colony,
    type_id: str,
    trait: ColonyTrait | None = None,
    note: str = "",
    *,
    immediately: bool = False,
) -> None:
    _require_build_allowed(game, colony, immediately=immediately)
    row = tables.load_colony_tables().upgrades[type_id]
    if not (has_upgrade_slot(colony) or is_free_upgrade(colony, type_id)):
        raise UserError(f"{colony.name} has as many Support Upgrades as its Size, {colony.size}. It must grow first.")
    if (row, trait) not in iter_available_upgrades(colony):
        raise UserError(f"A colony can have only one {row.name}{' for each characteristic' * bool(row.chosen)}.")
    upgrade = SupportUpgrade(
        id=game.entities.generate_id(),
        type=type_id,
        trait=trait,
        note=validate_name(note) if note else "",
        endeavour=_PLACEHOLDER_ENDEAVOUR_ID,
    )
    colony.upgrades.append(upgrade)
    if (is_free := is_free_upgrade(colony, type_id)) or immediately:
        colony.gift_taken |= is_free
        _complete_building(game, colony, upgrade, is_record=immediately)
    else:
        _start_building_endeavour(game, colony, upgrade, "Build")


_PLACEHOLDER_ENDEAVOUR_ID = "planned"


def add_infrastructure(game: Game, colony: Colony, type_id: str, condition: InfrastructureCondition) -> None:
    if len(colony.infrastructure) >= MAX_INFRASTRUCTURE:
        raise UserError(f"A colony has at most {MAX_INFRASTRUCTURE} pieces of infrastructure. Remove one first.")
    building = Infrastructure(id=game.entities.generate_id(), type=type_id, condition=condition)
    game.log_note(f"{building.row.name} is {condition}")
    with changes.apply_asset_change(game, colony, building.row.name, is_record=True):
        colony.infrastructure.append(building)


def set_condition(game: Game, colony: Colony, building: Infrastructure, condition: InfrastructureCondition) -> None:
    game.log_note(f"{building.row.name} is {condition}")
    if condition == "working":
        cancel_endeavour(game, building.endeavour)
        building.endeavour = ""
    with changes.log_total_changes(game, colony, building.row.name):
        building.condition = condition


def remove_building(game: Game, colony: Colony, building: ColonyBuilding) -> None:
    game.log_note(f"{colony.name} loses its {format_building_name(building)}")
    cancel_endeavour(game, building.endeavour)
    with changes.log_total_changes(game, colony, building.row.name):
        colony.infrastructure = [other for other in colony.infrastructure if other is not building]
        colony.upgrades = [other for other in colony.upgrades if other is not building]


def cancel_endeavour(game: Game, endeavour_id: str) -> None:
    """Abandon the open Endeavour `endeavour_id` without running its effects; the caller cleans up."""
    if endeavour_id and (endeavour := game.entities.get(Endeavour, endeavour_id)) and endeavour.open:
        services.abandon_endeavour(game, endeavour)


def find_garrison(colony: Colony) -> SupportUpgrade | None:
    return next((upgrade for upgrade in colony.upgrades if upgrade.row.levy and not upgrade.endeavour), None)


def lend_garrison(game: Game, colony: Colony) -> None:
    """Award the garrison's Achievement Points to the current Endeavour, at most once per Endeavour."""
    changes.require_running(colony)
    garrison, endeavour = find_garrison(colony), services.get_current_endeavour(game)
    if not garrison:
        raise UserError(f"{colony.name} has no Infantry Garrison.")
    if not endeavour or not any("military" in objective.themes for objective in endeavour.objectives):
        raise UserError("The garrison serves the current Endeavour, and only if that has a Military Objective.")
    if endeavour.id in colony.levies:
        raise UserError(f"The garrison has already served {endeavour.name}.")
    colony.levies = [
        *(
            endeavour_id
            for endeavour_id in colony.levies
            if endeavour_id in game.entities.get_singleton(EndeavourLedger).open
        ),
        endeavour.id,
    ]
    services.award_points(game, endeavour, garrison.row.levy, f"the garrison of {colony.name}")


def collect_treasures(game: Game, colony: Colony) -> GainTreasure:
    """Deduct uncollected treasures from `colony` and return the effect that adds them to the hold."""
    changes.require_dynasty_owned(colony)
    if not (count := min(colony.finds, MAX_TREASURES_PER_COLLECTION)):
        raise UserError(f"{colony.name} has no treasure to collect.")
    inventory.require_item_capacity(game, count)
    colony.finds = game.log_change("Treasures to collect", colony.finds, colony.finds - count)
    return GainTreasure(count=count, title="The Mechanicum's finds")


class CompleteBuilding(ColonyEffect):
    do: str = "colony.built"

    work: str

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        if building := find_building(colony, self.work):
            _complete_building(game, colony, building)


class CancelBuilding(ColonyEffect):
    """Effect that runs when the Endeavour for the building with id `work` is abandoned."""

    do: str = "colony.shelved"

    work: str

    def apply_to_colony(self, game: Game, flow: Flow, colony: Colony) -> None:
        colony.upgrades = [upgrade for upgrade in colony.upgrades if upgrade.id != self.work]
        if building := find_building(colony, self.work):
            building.endeavour = ""


def _require_build_allowed(game: Game, colony: Colony, *, immediately: bool) -> None:
    if immediately:
        game.require_role(Role.GM)
    if not (immediately and colony.stage == "rival"):
        changes.require_running(colony)


def _start_building_endeavour(game: Game, colony: Colony, building: ColonyBuilding, verb: str) -> None:
    on_complete: Effects = [CompleteBuilding(colony=colony.id, work=building.id)]
    on_abandon: Effects = [CancelBuilding(colony=colony.id, work=building.id)]
    name = f"{verb} {format_building_name(building)} at {colony.name}"
    reward_text = f"{colony.name} has its {format_building_name(building)}"
    building.endeavour = start_colony_endeavour(
        game, colony, name, "lesser", reward_text, on_complete, on_abandon, in_background=True
    ).id


def _complete_building(game: Game, colony: Colony, building: ColonyBuilding, *, is_record: bool = False) -> None:
    game.log_events(HeadlineEvent(title=f"{colony.name} has its {format_building_name(building)}"))
    with changes.apply_asset_change(game, colony, building.row.name, is_record=is_record):
        building.endeavour = ""
        if isinstance(building, Infrastructure):
            building.condition = "working"
        elif building.row.people:
            building.people = game.roll_and_log("Contacts made", building.row.people)
    changes.finalize_change(game, colony)
