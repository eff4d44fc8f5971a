"""Moving component items between the hold and a ship. `rules.ships.refit` does the validation."""

from rules.books import BookSet
from rules.dice import parse_formula
from rules.flows import Effect, Flow
from rules.game import Game
from rules.ships import refit
from rules.ships.acquisition import build_component_acquisition_modifiers
from rules.ships.components import Component, ComponentCondition, ComponentOverrides
from rules.ships.craftsmanship import CRAFTSMANSHIP_BOOK
from rules.ships.gauge_effects import ShipEffect
from rules.ships.installation import set_craftsmanship
from rules.ships.maximums import track_gauge_maximums
from rules.ships.models import Ship
from rules.ships.shipyard_state import Shipyard, build_purchase_test, release_homebrew
from rules.ships.stats import ShipBonus, ShipStat
from rules.ships.tables import ComponentType, HullClass, WeaponSlot
from rules.treasure import components, equipped, tables
from rules.treasure.generator import ItemDesign
from rules.treasure.models import HOLD_ID, TreasureItem


def convert_to_component(item: TreasureItem, hull: HullClass, books: BookSet = frozenset()) -> Component:
    """Return the component that `item` would be on `hull`, omitting any hidden curse. Has no side effects.

    The item's craftsmanship counts only if `books` has its rules.
    """
    design = item.effective_design
    component = item.part.model_copy(deep=True) if item.part else Component(base=design.true_base or design.base)
    component.treasure = item.id
    if CRAFTSMANSHIP_BOOK in books and component.quality.grade != design.craftsmanship:
        component.craftsmanship = component.get_default_craftsmanship(design.craftsmanship).id
    component.own_name = "" if item.name == component.type.name else item.name
    component.conditions = [ComponentCondition.DAMAGED] * item.broken
    for condition in item.conditions:
        component.add_condition(condition)
    if design.marks:
        profile = item.get_profile(hull)
        base_stats, final_stats = components.get_catalogue_base(component.base, hull).fitting, profile.fitting
        assert final_stats, "the profile of a component item must have component stats"
        morale_bonuses = [ShipBonus(value=final_stats.morale, stat=ShipStat.MAX_MORALE)] if final_stats.morale else []
        component.tweaks = ComponentOverrides(
            power=final_stats.power - base_stats.power,
            space=final_stats.space - base_stats.space,
            generates=final_stats.output - base_stats.output,
            damage=parse_formula(final_stats.damage or "0").constant - parse_formula(base_stats.damage or "0").constant,
            accuracy=profile.bonus if final_stats.damage else 0,
            bonuses=[*final_stats.bonuses, *morale_bonuses],
            traits=list(final_stats.traits),
            lore=tables.load_generator_tables().origins[design.origin].lore if design.origin else "",
        )
    return component


def take_from_hold(item: TreasureItem, ship: Ship, books: BookSet = frozenset()) -> Component:
    """Mark `item` as installed in `ship`, and return the component to pass to `Ship.add_component`."""
    item.holder, item.installed = ship.id, True
    return convert_to_component(item, ship.hull.hull_class, books)


def store_in_hold(game: Game, component: Component) -> TreasureItem | None:
    """Store a new or uninstalled `component` in the hold and return its item.

    A destroyed component is discarded instead, and the result is None.
    """
    item = game.entities.get(TreasureItem, component.treasure) if component.treasure else None
    if ComponentCondition.DESTROYED in component.conditions:
        if item:
            game.entities.remove(item)
        return None
    if item is None:
        item = game.entities.add(
            TreasureItem(
                design=ItemDesign("component", component.base, craftsmanship=component.quality.grade),
                given_name=component.own_name,
            )
        )
        if component.custom or component.tweaks or component.craftsmanship != "common":
            item.part = Component(
                base=component.base,
                custom=component.custom,
                tweaks=component.tweaks,
                craftsmanship=component.craftsmanship,
            )
    elif item.part and component.custom:
        item.part.correct_type(component.custom)
    item.holder, item.installed = HOLD_ID, False
    item.broken = ComponentCondition.DAMAGED in component.conditions
    item.conditions = [condition for condition in component.conditions if condition is not ComponentCondition.DAMAGED]
    return item


def finish_refit(game: Game, result: refit.RefitResult) -> list[Effect]:
    """Store the component that the refit removed in the hold, and return the refit's effects."""
    if result.removed:
        game.log_note(
            "It goes to the hold" if store_in_hold(game, result.removed) else "It was destroyed, so it is scrapped"
        )
    return result.effects


def install_from_hold(
    game: Game, ship: Ship, item: TreasureItem, slot: WeaponSlot | None = None, replacing: int = 0
) -> list[Effect]:
    """Install the hold item `item` in `ship`, and return the refit's effects."""
    result = refit.install_owned_component(
        game, ship, take_from_hold(item, ship, game.campaign.enabled_books), slot, replacing
    )
    effects = finish_refit(game, result)
    equipped.grant_lucky_fate_point(game, item)
    return effects


class InstallPurchasedComponent(ShipEffect):
    """Effect that installs a purchased component, or stores it in the hold if it no longer fits.

    The ship may have changed while a re-roll decision was pending.
    """

    do: str = "treasure.delivery"

    component: Component
    slot: WeaponSlot | None = None
    replacing: int = 0

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> list[Effect]:
        component = self.component.model_copy(deep=True)
        for component_type in game.entities.get_singleton(Shipyard).parts:
            component.correct_type(component_type)
        if ship.battle or ship.fate or refit.get_refit_error(ship, component, self.slot, self.replacing):
            store_in_hold(game, component)
            game.log_note(f"{component.name} cannot be fitted now, so it goes to the hold")
            return []
        return finish_refit(game, refit.install_refit_component(game, ship, component, self.slot, self.replacing))


def order_component_purchase(
    game: Game, ship: Ship, part_id: str, slot: WeaponSlot | None = None, replacing: int = 0, variant_index: int = 0
) -> list[Effect]:
    """Return the Acquisition Test for `part_id`, which installs the component if it passes."""
    component = game.entities.get_singleton(Shipyard).create_component(
        part_id, game.campaign.enabled_books, secrets=game.is_gm
    )
    set_craftsmanship(component, variant_index, game.campaign.enabled_books)
    refit.validate_refit(game, ship, component, slot, replacing)
    release_homebrew(game, part_id)  # the public test names it
    install_effect = InstallPurchasedComponent(ship=ship.id, component=component, slot=slot, replacing=replacing)
    return [
        build_purchase_test(
            game,
            part_id,
            component.name,
            build_component_acquisition_modifiers(component.type, component.quality.grade),
            [install_effect],
        )
    ]


def find_installed_component(game: Game, item: TreasureItem) -> tuple[Ship, Component] | None:
    """Return the (ship, component) of an installed `item`, or None if either no longer exists."""
    ship = game.entities.get(Ship, item.holder) if item.installed else None
    return (
        next(((ship, component) for component in ship.components if component.treasure == item.id), None)
        if ship
        else None
    )


def sync_installed_component(game: Game, item: TreasureItem) -> None:
    """Update the ship component of an installed `item`. If its type has changed, move it to the hold."""
    if not (installation := find_installed_component(game, item)):
        return
    ship, installed = installation
    books = game.campaign.enabled_books
    updated = convert_to_component(item, ship.hull.hull_class, books)
    with track_gauge_maximums(game, ship):
        if updated.base == installed.base:
            installed.own_name, installed.tweaks = updated.own_name, updated.tweaks
            if CRAFTSMANSHIP_BOOK in books:
                installed.craftsmanship = updated.craftsmanship
        else:
            ship.components.remove(installed)
            game.log_note(f"{installed.name} is really another kind of component, so it is removed from {ship.name}")
            store_in_hold(game, installed)


def correct_stored_components(game: Game, component_type: ComponentType) -> None:
    """Apply the corrected homebrew `component_type` to its items in the hold."""
    for item in game.entities.find_all(TreasureItem, parent=HOLD_ID, open=True):
        if item.part:
            item.part.correct_type(component_type)
