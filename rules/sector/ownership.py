"""State changes for the types, traits and controllers of worlds, and for factions."""

from rules.errors import UserError
from rules.game import Game
from rules.log_events import RollEvent
from rules.operations import Operation
from rules.search import resolve_name
from rules.sector.models import (
    MAX_FACTIONS,
    MAX_WORLDS,
    Faction,
    NamedSectorWorld,
    SectorWorld,
    attach_world_names,
    list_factions,
    list_known_worlds,
    require_faction_control,
)
from rules.sector.tables import ARMOURY_PER_PIP, load_trait_tables
from rules.text import validate_name
from rules.worlds import repository
from rules.worlds.models import StarSystem
from rules.worlds.repository import PlaceLocation

ROLL_TRAIT, NO_TRAIT = "roll", "none"


def register_world(game: Game, location: StarSystem | PlaceLocation) -> NamedSectorWorld:
    """Return the sector world for `location`, a place or a whole system, creating it if necessary."""
    system = location if isinstance(location, StarSystem) else location.system
    world_id = location.id if isinstance(location, StarSystem) else location.ref
    if not (world := game.entities.get(SectorWorld, world_id)):
        ensure_world_capacity(game, 1)
        world = game.entities.add(SectorWorld(id=world_id, system=system.id if system else ""))
    if isinstance(location, StarSystem):
        return NamedSectorWorld(world, location.name, not location.revealed)
    repository.save_part_summary(game, location)
    return NamedSectorWorld(
        world, location.place.name, not (location.place.revealed and (system is None or system.revealed))
    )


def ensure_world_capacity(game: Game, new_count: int) -> None:
    """Ensure that `new_count` more worlds fit in MAX_WORLDS, deleting those of deleted systems if necessary.

    Raises UserError if they still do not fit.
    """
    if len(saved_worlds := game.entities.find_all(SectorWorld)) + new_count > MAX_WORLDS:
        existing_ids = {named_world.world.id for named_world in attach_world_names(game, saved_worlds, gm=True)}
        if len(existing_ids) + new_count > MAX_WORLDS:
            raise UserError(
                t"At most {MAX_WORLDS} worlds can have a type, and {len(existing_ids)} do. "
                t"{Operation.EDIT_SECTOR_WORLD} removes one."
            )
        for world in saved_worlds:
            if world.id not in existing_ids:
                game.entities.remove(world)


def register_systems_as_worlds(game: Game, systems: list[StarSystem]) -> None:
    """Register each of `systems` as one world, with a random type that has traits."""
    ensure_world_capacity(game, len(systems))
    type_ids = [row.id for row in load_trait_tables().types.rows if load_trait_tables().list_traits_for_type(row.id)]
    for system in systems:
        world = game.entities.add(SectorWorld(id=system.id, system=system.id))
        set_world_type(game, NamedSectorWorld(world, system.name, not system.revealed), game.dice.pick_one(type_ids))


def set_world_type(game: Game, named_world: NamedSectorWorld, world_type: str, trait: str = "") -> None:
    """Set the world's type. The first type rolls a trait, and a later change removes the trait.

    A non-blank `trait` overrides both.
    """
    world = named_world.world
    if world_type and world_type != world.type:
        is_first_type, row = not world.type, load_trait_tables().types[world_type]
        loss_text = f", and loses {world.trait_name}" * bool(world.trait)
        game.log_note(
            f"{named_world.name} {'is' if is_first_type else 'becomes'}: {row.name}{loss_text}",
            secret=named_world.hidden,
        )
        world.type, world.trait, world.speciality, world.bounty = world_type, "", "", 0
        world.may_choose &= is_first_type and bool(load_trait_tables().list_traits_for_type(world_type))
        if (
            not trait
            and not world.may_choose
            and (row.rolls_anew or (is_first_type and load_trait_tables().list_traits_for_type(world_type)))
        ):
            trait = ROLL_TRAIT
    if trait:
        set_trait(game, named_world, trait)


def set_trait(game: Game, named_world: NamedSectorWorld, trait_id: str) -> None:
    """Set the world's trait to `trait_id`, which may be `ROLL_TRAIT` or `NO_TRAIT`.

    A world without a type takes the trait's type. Raises UserError if the types differ.
    """
    world = named_world.world
    world.may_choose = False
    if trait_id == world.trait:
        return
    world.trait, world.speciality, world.bounty = "", "", 0
    if trait_id == NO_TRAIT:
        game.log_note(f"{named_world.name} has no trait", secret=named_world.hidden)
        return
    if trait_id == ROLL_TRAIT:
        if not (options := load_trait_tables().list_traits_for_type(world.type)):
            raise UserError("A Ravaged World has no trait." if world.type else f"Give {named_world.name} a type first.")
        roll = game.dice.roll_formula(f"1d{len(options)}")
        trait = options[roll.total - 1]
        game.log_events(
            RollEvent(what=f"Trait of {named_world.name}", roll=roll, result=trait.name, secret=named_world.hidden)
        )
    else:
        trait = load_trait_tables().traits[trait_id]
        world.type = world.type or trait.type
        if trait.type != world.type:
            required_type_name = load_trait_tables().types[trait.type].name
            actual_type_name = load_trait_tables().types[world.type].name
            raise UserError(
                f"{trait.name} is for the type {required_type_name}, "
                f"but {named_world.name} is of the type {actual_type_name}."
            )
        game.log_note(f"{named_world.name} has the trait {trait.name}", secret=named_world.hidden)
    world.trait = trait.id
    if trait.kinds:
        kind = game.roll_table(load_trait_tables().kinds[trait.kinds], secret=named_world.hidden)
        world.speciality = "" if kind.choose else kind.id
    if trait.once:
        roll = game.dice.roll_formula(trait.once)
        world.bounty = roll.total * ARMOURY_PER_PIP
        game.log_events(
            RollEvent(what=trait.name, roll=roll, result=f"+{world.bounty} Armoury", secret=named_world.hidden)
        )


def choose_trait(game: Game, named_world: NamedSectorWorld, trait_id: str) -> None:
    """Set a trait by choice: once by a player for their home world, or at any time by a GM."""
    require_faction_control(game, game.entities.get(Faction, named_world.world.controller))
    if not (game.is_gm or named_world.world.may_choose):
        raise UserError(f"The trait of {named_world.name} has been chosen already. Only a GM can change it.")
    set_trait(game, named_world, trait_id)


def choose_speciality(game: Game, named_world: NamedSectorWorld, kind: str) -> None:
    world = named_world.world
    require_faction_control(game, game.entities.get(Faction, world.controller))
    if not (world.trait_row and kind in load_trait_tables().get_kind_names(world.trait_row.kinds)):
        raise UserError(f"The trait of {named_world.name} offers no such choice.")
    if world.speciality and not game.is_gm:
        raise UserError(f"{named_world.name} has {world.trait_name}. Only a GM can change it.")
    world.speciality = kind
    game.log_note(f"{named_world.name} has the trait {world.trait_name}", secret=named_world.hidden)


def set_controller(game: Game, named_world: NamedSectorWorld, faction: Faction | None) -> None:
    """Set the faction that controls the world. The world keeps its trait."""
    if named_world.world.controller != (controller := faction.id if faction else ""):
        named_world.world.controller, named_world.world.may_choose = controller, False
        game.log_note(
            f"{named_world.name} is held by {faction.name if faction else 'nobody'}", secret=named_world.hidden
        )


def set_income(game: Game, named_world: NamedSectorWorld, armoury: int | None, honour: int | None) -> None:
    for field, value in (("armoury", armoury), ("honour", honour)):
        if value is not None and value != (before := getattr(named_world.world, field)):
            setattr(named_world.world, field, value)
            game.log_note(f"{named_world.name}: {field.title()} income {before} → {value}", secret=named_world.hidden)


def unregister_world(game: Game, named_world: NamedSectorWorld) -> None:
    game.entities.remove(named_world.world)
    game.log_note(f"{named_world.name} no longer has a type, a trait or a controller", secret=named_world.hidden)


def create_faction(game: Game, name: str) -> Faction:
    other_factions = list_factions(game)
    if len(other_factions) >= MAX_FACTIONS:
        raise UserError(
            t"There are {MAX_FACTIONS} factions, which is the most. Remove one with {Operation.EDIT_FACTION}."
        )
    badge = min(set(range(MAX_FACTIONS)) - {other.badge for other in other_factions})
    faction = game.entities.add(Faction(name=_validate_faction_name(name, other_factions), badge=badge))
    game.log_note(f"New faction: {faction.name}")
    return faction


def rename_faction(game: Game, faction: Faction, raw_name: str) -> None:
    name = _validate_faction_name(raw_name, [other for other in list_factions(game) if other is not faction])
    game.log_note(f"{faction.name} is now called {name}")
    faction.name = name


def _validate_faction_name(raw_name: str, other_factions: list[Faction]) -> str:
    name = validate_name(raw_name, 40)
    if name.casefold() in {"nobody", *(other.name.casefold() for other in other_factions)}:
        raise UserError(f"The name “{name}” is taken. Pick another.")
    return name


def delete_faction(game: Game, faction: Faction) -> None:
    for world in game.entities.find_all(SectorWorld):
        if world.controller == faction.id:
            world.controller, world.may_choose = "", False
    game.entities.remove(faction)
    game.log_note(f"Faction removed: {faction.name}")


def set_home_world(game: Game, faction: Faction, named_world: NamedSectorWorld) -> None:
    if faction.home == named_world.world.id:
        return
    if other := next((other for other in list_factions(game) if other.home == named_world.world.id), None):
        raise UserError(f"{named_world.name} is the home world of {other.name}.")
    if previous_home := game.entities.get(SectorWorld, faction.home):
        previous_home.may_choose = False
    set_controller(game, named_world, faction)
    faction.home = named_world.world.id
    named_world.world.may_choose = not named_world.world.type or bool(
        load_trait_tables().list_traits_for_type(named_world.world.type)
    )
    game.log_note(f"{named_world.name} is the home world of {faction.name}", secret=named_world.hidden)


def adjust_balances(game: Game, faction: Faction, armoury: int = 0, honour: int = 0, reason: str = "") -> None:
    """Add the deltas `armoury` and `honour` to the faction's balances, clamping each at 0."""
    for field, delta in (("armoury", armoury), ("honour", honour)):
        before = getattr(faction, field)
        setattr(
            faction,
            field,
            game.log_change(f"{faction.name}: {field.title()}", before, max(0, before + delta), reason=reason),
        )


def require_sector_world(game: Game, query: str) -> NamedSectorWorld:
    """Return the registered world whose id or name is `query`.

    Raises UserError if there is none, or it is hidden from the current user.
    """
    worlds_by_id = {named_world.world.id: named_world for named_world in list_known_worlds(game)}
    return worlds_by_id[
        resolve_name(query, {key: named_world.name for key, named_world in worlds_by_id.items()}, "world with a type")
    ]
