"""Generation of inhabitants, and their effects on a world's territories and deposits (pages 39-50)."""

from collections import Counter
from collections.abc import Collection, Sequence

from rules.dice import Dice
from rules.worlds import names, tables
from rules.worlds.creatures import roll_pending_creature
from rules.worlds.deposits import add_abundance_modifier, get_abundance_level, remove_abundance_modifier
from rules.worlds.models import ROCKY_KINDS, Deposit, Inhabitants, Place, Territory
from rules.worlds.tables import DepletionRule, SpeciesDevelopmentRow
from rules.worlds.territories import add_territory, add_trait, roll_traits

INHABITANTS_CAUSE = "inhabitants"
STARFARERS, RAKGOL = "starfarers", "rakgol"
RELIC_CATEGORIES = ("archeotech", "ruins")
MAX_DEPLETION_YEARS = 100
_MAX_LIMITED_ABUNDANCE = 40


def populate_worlds(dice: Dice, worlds: Sequence[Place], system_places: Sequence[Place]) -> None:
    """Roll whether each uninhabited rocky world in `worlds` gains inhabitants.

    `system_places` is every place in the system.
    """
    for world in worlds:
        if (
            world.kind in ROCKY_KINDS
            and not world.inhabitants
            and dice.roll_die(10) >= (8 if world.has_ecosystem else 10)
        ):
            set_inhabitants(dice, world, roll_inhabitants(dice, world, get_inhabitant_species(system_places)))


def get_inhabitant_species(places: Sequence[Place]) -> set[str]:
    return {place.inhabitants.species for place in places if place.inhabitants}


def roll_inhabitants(
    dice: Dice, world: Place, neighbour_species: Collection[str] = (), species: str = ""
) -> Inhabitants:
    """Roll inhabitants on Tables 1-26 and 1-27.

    The Rak'Gol never share a system, so a species that conflicts with `neighbour_species` is re-rolled.
    """
    inhabitant_tables, has_ecosystem = tables.load_inhabitant_tables(), world.has_ecosystem
    while not species:
        row = inhabitant_tables.species.roll_row(dice)
        is_incompatible = any((row.id == RAKGOL) != (other == RAKGOL) for other in neighbour_species)
        # If the GM has put Rak'Gol beside another species, every roll conflicts, so accept any.
        is_already_mixed = RAKGOL in neighbour_species and len(neighbour_species) > 1
        if (has_ecosystem or not row.needs_life) and (is_already_mixed or not is_incompatible):
            species = row.id
    development_row = inhabitant_tables.ways[species].roll_row(dice)
    while development_row.needs_life and not has_ecosystem:
        development_row = inhabitant_tables.ways[species].roll_row(dice)
    return Inhabitants(name=names.roll_nation_name(dice, species), species=species, development=development_row.id)


def set_inhabitants(dice: Dice, place: Place, inhabitants: Inhabitants, *, maiden: bool | None = None) -> None:
    """Replace the inhabitants of `place` with `inhabitants`, and apply their effects on it."""
    remove_inhabitants(dice, place)
    place.inhabitants, inhabitants.is_pending = inhabitants, True
    inhabitants.lost_technology, inhabitants.former_habitability, inhabitants.scoured = "", "", 0
    inhabitants.depletion_years, inhabitants.devolution, inhabitants.lost_guards = 0, "", []
    if place.kind not in ROCKY_KINDS:
        return
    inhabitant_tables = tables.load_inhabitant_tables()
    development_row = inhabitant_tables.ways[inhabitants.species].rows_by_id.get(inhabitants.development)
    if (
        inhabitants.species == "eldar"
        and place.has_ecosystem
        and (dice.roll_optional_rule() if maiden is None else maiden)
    ):
        _apply_maiden_world(dice, place, inhabitants)
    if development_row:
        _apply_development_effects(dice, place, inhabitants, development_row)
    for depletion_rule in (
        inhabitant_tables.developments[inhabitants.development].drains
        if not development_row or development_row.drains is None
        else development_row.drains
    ):
        _apply_depletion_rule(dice, place.list_all_deposits(), depletion_rule)


def continue_ork_depletion(dice: Dice, world: Place, inhabitants: Inhabitants, total_years: int) -> None:
    """Repeat the Orks' depletion and Wasteland rolls for each of `total_years` not yet applied (page 46)."""
    development_row = tables.load_inhabitant_tables().ways[inhabitants.species].rows_by_id.get(inhabitants.development)
    for _ in range(inhabitants.depletion_years, total_years):
        if not development_row:
            break
        for territory in _select_ravaged_territories(dice, world.territories, development_row):
            if territory.terrain not in ("wasteland", "rad-zone"):
                _convert_to_wasteland(dice, world, territory, ruined=development_row.ruins_land)
        for rule in development_row.drains or ():
            _apply_depletion_rule(dice, [deposit for deposit in world.list_all_deposits() if deposit.abundance], rule)
    inhabitants.depletion_years = total_years


def count_guard_ships(inhabitants: Inhabitants) -> Counter[str]:
    """Return the number of surviving guard ships by foe type id."""
    development_row = tables.load_inhabitant_tables().ways[inhabitants.species].rows_by_id.get(inhabitants.development)
    return Counter(development_row.guards if development_row else {}) - Counter(inhabitants.lost_guards)


def remove_inhabitants(dice: Dice, place: Place) -> Inhabitants | None:
    """Remove the inhabitants of `place` and revert their effects. Returns them, or None if there were none."""
    inhabitants, place.inhabitants = place.inhabitants, None
    if inhabitants:
        place.habitability = inhabitants.former_habitability or place.habitability
        place.territories = [territory for territory in place.territories if territory.added_by != INHABITANTS_CAUSE]
        place.species = [creature for creature in place.species if creature.added_by != INHABITANTS_CAUSE]
        for territory in place.territories:
            if territory.former:
                territory.terrain, territory.former = territory.former, ""
                roll_traits(dice, place, territory)
        for deposit in place.list_all_deposits():
            remove_abundance_modifier(deposit, INHABITANTS_CAUSE)
    return inhabitants


def _apply_maiden_world(dice: Dice, world: Place, inhabitants: Inhabitants) -> None:
    """Convert `world` to a Verdant Maiden World, recording its previous Habitability."""
    habitability_table = tables.load_planet_tables().habitabilities
    inhabitants.former_habitability, world.habitability = world.habitability, "verdant"
    for _ in range(
        habitability_table["verdant"].territories - habitability_table[inhabitants.former_habitability].territories
    ):
        add_territory(dice, world, added_by=INHABITANTS_CAUSE)
    _ensure_species(dice, world)
    for deposit in world.list_all_deposits():
        if deposit.category == "organic":
            add_abundance_modifier(deposit, INHABITANTS_CAUSE, dice.roll_sum(2, 10))


def _ensure_species(dice: Dice, world: Place) -> None:
    if not world.list_all_species():
        world.species.append(roll_pending_creature(dice))
        world.species[0].added_by = INHABITANTS_CAUSE


def _apply_development_effects(
    dice: Dice, world: Place, inhabitants: Inhabitants, development_row: SpeciesDevelopmentRow
) -> None:
    if development_row.lost_technology and dice.roll_optional_rule():
        inhabitants.lost_technology = dice.pick_one(tables.load_name_tables().lost_technology)
    if development_row.prey:
        _ensure_species(dice, world)
    for territory in _select_ravaged_territories(dice, world.territories, development_row):
        _convert_to_wasteland(dice, world, territory, ruined=development_row.ruins_land)
    if development_row.steps:
        _apply_ork_depletion(dice, world.list_all_deposits(), development_row)
    if development_row.rad_zones:
        for _ in range(_roll_rad_zone_count(dice, inhabitants, development_row)):
            add_territory(dice, world, "rad-zone", added_by=INHABITANTS_CAUSE)


def _select_ravaged_territories(
    dice: Dice, territories: list[Territory], development_row: SpeciesDevelopmentRow
) -> list[Territory]:
    """Return the territories that Orks lay waste. Their home is the first, and list order is distance from it."""
    if development_row.ravages_nearest:
        result = dice.roll_die(10)
        return territories[: 3 if result >= 9 else 1 if result >= 6 else 0]
    if not development_row.ravages:
        return []
    home_threshold = development_row.ravages_home or development_row.ravages
    return [
        territory
        for index, territory in enumerate(territories)
        if dice.roll_die(10) >= (development_row.ravages if index else home_threshold)
    ]


def _convert_to_wasteland(dice: Dice, world: Place, territory: Territory, *, ruined: bool) -> None:
    territory.former, territory.terrain = territory.terrain, "wasteland"
    roll_traits(dice, world, territory)
    if ruined:
        add_trait(dice, world, territory, "ruined")


def _apply_ork_depletion(dice: Dice, deposits: list[Deposit], development_row: SpeciesDevelopmentRow) -> None:
    """Apply Ork industry: a number of steps down Table 1-18, each on a random deposit."""
    is_entrenched = dice.roll_optional_rule()
    for deposit in deposits:
        if is_entrenched and deposit.category == "organic" and deposit.abundance > _MAX_LIMITED_ABUNDANCE:
            add_abundance_modifier(deposit, INHABITANTS_CAUSE, _MAX_LIMITED_ABUNDANCE - deposit.abundance)
    for _ in range(dice.roll_total(development_row.entrenched_steps) if is_entrenched else development_row.steps):
        if remaining_deposits := [
            (deposit, row) for deposit in deposits if (row := get_abundance_level(deposit.abundance))
        ]:
            deposit, row = dice.pick_one(remaining_deposits)
            add_abundance_modifier(deposit, INHABITANTS_CAUSE, row.roll[0] - 1 - deposit.abundance)


def _roll_rad_zone_count(dice: Dice, inhabitants: Inhabitants, development_row: SpeciesDevelopmentRow) -> int:
    if development_row.rad_zones == "outpost":
        return 1 + (dice.roll_die(10) >= 8)
    if development_row.rad_zones == "orbital":
        return dice.roll_die(5)
    first_roll, second_roll = dice.roll_die(5), dice.roll_die(5)
    inhabitants.scoured = first_roll + second_roll if first_roll == second_roll else 0
    return 1 if inhabitants.scoured else first_roll + second_roll


def _apply_depletion_rule(dice: Dice, deposits: list[Deposit], rule: DepletionRule) -> None:
    if rule.optional and not dice.roll_optional_rule():
        return
    if rule.deposits is not None:
        deposits = dice.pick_distinct(deposits, max(rule.at_least, dice.roll_total(rule.deposits)))
    for deposit in deposits:
        add_abundance_modifier(deposit, INHABITANTS_CAUSE, -dice.roll_total(rule.amount))


def update_rakgol_depletion(dice: Dice, places: Sequence[Place]) -> None:
    """Cap ruins and caches at 1d10+5 Abundance if the Rak'Gol are in `places` (page 49), or else remove the cap.

    Only newly rolled deposits, which have no id, are capped: saved ones may already be in play.
    """
    has_rakgol = RAKGOL in get_inhabitant_species(places)
    for place in places:
        for deposit in place.deposits if place.kind in ROCKY_KINDS else ():
            if not has_rakgol:
                remove_abundance_modifier(deposit, RAKGOL)
            elif deposit.category in RELIC_CATEGORIES and not deposit.id and RAKGOL not in deposit.shifts:
                apply_rakgol_cap(dice, deposit)


def apply_rakgol_cap(dice: Dice, deposit: Deposit) -> None:
    add_abundance_modifier(deposit, RAKGOL, min(0, dice.roll_die(10) + 5 - deposit.abundance))


def settle_starfarers(dice: Dice, places: Sequence[Place]) -> None:
    """Give one species 1d5+3 settlements: a home world, then planets, then moons, then other solid places."""
    species = dice.pick_one(("humans", "xenos"))
    name = names.roll_nation_name(dice, species)
    settlement_count = dice.roll_die(5) + 3
    kinds = tables.load_system_tables().kinds
    for place in places:
        if place.inhabitants and (place.inhabitants.species == RAKGOL or not place.has_ecosystem):
            remove_inhabitants(dice, place)
    sites = dice.pick_distinct([place for place in places if kinds[place.kind].solid], len(places))
    sites.sort(key=lambda place: (place.kind != "planet", place.kind != "moon", not place.has_ecosystem))
    for index, place in enumerate(sites[:settlement_count]):
        development_options = ("colony", "voidfarers") if place.has_ecosystem else ("colony", "orbital-habitation")
        development = (
            "voidfarers"
            if not index
            else development_options[1]
            if place.kind == "gas-giant"
            else dice.pick_one(development_options)
        )
        settlements = 1 + len(range(len(sites) + index, settlement_count, len(sites)))
        inhabitants = Inhabitants(
            name=name, species=species, development=development, settlements=settlements, added_by=STARFARERS
        )
        set_inhabitants(dice, place, inhabitants)
