"""Resource deposits: generation, and changes to Abundance during play (pages 27-31)."""

from functools import cache

from rules.dice import Dice
from rules.errors import UserError
from rules.game import Game
from rules.log_events import ChangeEvent
from rules.operations import Operation
from rules.tables import RollTableRow
from rules.worlds import tables
from rules.worlds.models import MAX_PARTS, Deposit, Place
from rules.worlds.repository import PlaceLocation, save_world_entity
from rules.worlds.tables import DepositCategory, DepositResourceRow

MAX_ABUNDANCE = 999
EXOTIC_MATERIAL = "exotic-material"  # a resource id, and the cause of its Abundance modifier
CATEGORY_NAMES: dict[DepositCategory, str] = {
    "mineral": "Minerals",
    "organic": "Organic Compound",
    "archeotech": "Archeotech Cache",
    "ruins": "Xenos Ruins",
}


def get_resource_row(deposit: Deposit) -> DepositResourceRow:
    """Return the row of the deposit's actual resource. For the name that players see, use `get_known_name`."""
    return tables.load_resource_tables().types[deposit.category][deposit.resource]


def get_resource_name(category: DepositCategory, resource: str) -> str:
    return tables.load_resource_tables().types[category][resource].name if resource else CATEGORY_NAMES[category]


def get_known_name(deposit: Deposit) -> str:
    """Return the deposit's name as players see it. Ruins are named by their identification, which may be wrong."""
    return get_resource_name(deposit.category, deposit.believed if deposit.category == "ruins" else deposit.resource)


def get_abundance_level(abundance: int) -> RollTableRow | None:
    """Return the row of Table 1-18 for `abundance`, or None if the deposit is exhausted."""
    return tables.load_resource_tables().abundance.get_row(abundance) if abundance > 0 else None


def get_depletion_amount(usage_id: str) -> int | str:
    """Return the Abundance consumed by `usage_id` (Table 1-19), as a number or a dice expression.

    The ids are objective, lesser, greater, grand, small-colony and large-colony, plus item and component for an
    Archeotech Cache.
    """
    return tables.load_resource_tables().depletion[usage_id].amount


def roll_deposit(
    dice: Dice, place: Place, category: DepositCategory, resource: str = "", abundance: int = 0
) -> Deposit:
    """Return a new deposit for `place`, rolling `resource` and `abundance` if they are omitted.

    The Body of `place` raises or caps the Abundance of minerals.
    """
    resources_by_face, bonus, max_abundance = _get_roll_parameters(category, place.body)
    resource = resource or (dice.pick_one(resources_by_face) if len(resources_by_face) > 1 else resources_by_face[0])
    return Deposit(
        category=category, resource=resource, abundance=abundance or min(dice.roll_die(100) + bonus, max_abundance)
    )


def roll_abundance(dice: Dice, place: Place, parent: Place | None, category: DepositCategory) -> int:
    """Roll a deposit's Abundance. Graveyards and lesser moons use different dice (pages 17 and 20)."""
    if place.kind == "starship-graveyard":
        return dice.roll_total("2d10+25")
    if place.kind == "lesser-moon":
        return dice.roll_total("5d10+5") if parent and parent.kind == "gas-giant" else max(1, dice.roll_die(100) - 5)
    _, bonus, max_abundance = _get_roll_parameters(category, place.body)
    return min(dice.roll_die(100) + bonus, max_abundance)


@cache
def _get_roll_parameters(category: DepositCategory, body_id: str) -> tuple[tuple[str, ...], int, int]:
    """Return the resource id for each die face, the Abundance bonus and the maximum Abundance."""
    resource_table = tables.load_resource_tables().types[category]
    resources_by_face = tuple(resource_table.get_row(face).id for face in range(1, resource_table.die + 1))
    if category != "mineral" or not body_id:
        return resources_by_face, 0, MAX_ABUNDANCE
    body = tables.load_planet_tables().get_body(body_id)
    return resources_by_face, body.minerals, body.mineral_cap or MAX_ABUNDANCE


def get_max_abundance(place: Place, category: DepositCategory) -> int:
    return _get_roll_parameters(category, place.body)[2]


def add_abundance_modifier(deposit: Deposit, cause: str, delta: int) -> None:
    """Add `delta` to the Abundance and record it under `cause`, for `remove_abundance_modifier` to revert."""
    delta = max(delta, -deposit.abundance)
    deposit.abundance += delta
    deposit.shifts[cause] = deposit.shifts.get(cause, 0) + delta


def remove_abundance_modifier(deposit: Deposit, cause: str) -> None:
    deposit.abundance = max(0, deposit.abundance - deposit.shifts.pop(cause, 0))


def set_exotic_bonus(deposit: Deposit, is_granted: bool) -> None:
    """Raise Exotic Material to the start of the next band of Table 1-18 (page 29), or revert that."""
    remove_abundance_modifier(deposit, EXOTIC_MATERIAL)
    if is_granted and deposit.resource == EXOTIC_MATERIAL:
        band_starts = (row.roll[0] for row in tables.load_resource_tables().abundance.rows)
        next_start = next((start for start in band_starts if start > deposit.abundance), deposit.abundance)
        add_abundance_modifier(deposit, EXOTIC_MATERIAL, next_start - deposit.abundance if deposit.abundance else 0)


def add_deposit(
    game: Game,
    location: PlaceLocation,
    category: DepositCategory,
    resource: str = "",
    abundance: int | str = 0,
    *,
    reason: str = "",
) -> Deposit:
    """Add a deposit discovered during play, and log it. It is revealed if its place is.

    Raises UserError if the place already has MAX_PARTS deposits.
    """
    if len(location.place.deposits) >= MAX_PARTS:
        raise UserError(
            t"That place has {MAX_PARTS} deposits, which is the most. Remove one with {Operation.EDIT_SYSTEM}."
        )
    place = location.place
    if not abundance and place.kind in ("starship-graveyard", "lesser-moon"):
        parents = (body for body in location.entity.list_all_places() if any(moon is place for moon in body.satellites))
        abundance = roll_abundance(game.dice, place, next(parents, None), category)
    deposit = roll_deposit(game.dice, place, category, resource, game.dice.roll_total(abundance))
    deposit.revealed = location.place.revealed
    location.place.deposits.append(deposit)
    save_world_entity(game, location.entity)
    game.log_events(
        ChangeEvent(
            what=_format_deposit_label(location, deposit),
            before=0,
            after=deposit.abundance,
            why=reason,
            secret=not deposit.revealed,
        )
    )
    return deposit


def increase_abundance(
    game: Game, location: PlaceLocation, deposit: Deposit, amount: int | str, *, reason: str = ""
) -> int:
    """Increase the deposit's Abundance by `amount`, up to its maximum, and return the actual increase."""
    return _change_abundance(game, location, deposit, amount, 1, reason)


def decrease_abundance(
    game: Game, location: PlaceLocation, deposit: Deposit, amount: int | str, *, reason: str = ""
) -> int:
    """Decrease the deposit's Abundance by `amount`, down to 0, and return the actual decrease."""
    return -_change_abundance(game, location, deposit, amount, -1, reason)


def _change_abundance(
    game: Game, location: PlaceLocation, deposit: Deposit, amount: int | str, sign: int, reason: str
) -> int:
    roll, previous_abundance = game.dice.roll_formula(amount), deposit.abundance
    max_abundance = max(previous_abundance, get_max_abundance(location.place, deposit.category))
    deposit.abundance = max(0, min(max_abundance, previous_abundance + sign * max(0, roll.total)))
    game.log_events(
        ChangeEvent(
            what=_format_deposit_label(location, deposit),
            before=previous_abundance,
            after=deposit.abundance,
            roll=roll if roll.faces else None,
            why=reason,
            secret=not (deposit.revealed and location.place.revealed),
        )
    )
    return deposit.abundance - previous_abundance


def _format_deposit_label(location: PlaceLocation, deposit: Deposit) -> str:
    return f"{get_known_name(deposit)} on {location.place.name}"
