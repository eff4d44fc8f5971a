"""Step-by-step ship design and commissioning (Drydock, pages 4-6)."""

from collections.abc import Iterator
from functools import cache
from typing import ClassVar, Literal

from rules.crew import Role
from rules.effects import ChangeProfitFactor
from rules.entity import Entity, IndexFields
from rules.errors import UserError
from rules.flows import Effect
from rules.formatting import format_count
from rules.game import Game
from rules.log_events import RollEvent
from rules.models import Dynasty
from rules.operations import Operation
from rules.ships import fleet, installation, tables, validation
from rules.ships.autofill import ShipAutofiller
from rules.ships.generator import MAX_SHIP_POINT_BUDGET, generate_ship_name, list_affordable_hulls
from rules.ships.models import Ship, create_empty_ship, get_flagship
from rules.ships.shipyard_state import Shipyard
from rules.ships.tables import ComplicationRow, ComponentKind, ComponentType, HullType, WeaponSlot
from rules.tables import RollTable, RollTableRow, load_table

DEFAULT_SHIP_NAME = "Unnamed ship"
MIN_SHIP_POINTS, DEFAULT_SHIP_POINTS = 20, 50
MAX_OPEN_DRAFTS = 5

type ComplicationKind = Literal["oddity", "history"]


class WarrantRow(RollTableRow):
    profit_factor: int
    points: int


@cache
def load_warrant_table() -> RollTable[WarrantRow]:
    return load_table(__package__, "warrants", RollTable[WarrantRow])


def get_complication_table(complication_kind: ComplicationKind) -> RollTable[ComplicationRow]:
    return tables.load_oddity_table() if complication_kind == "oddity" else tables.load_history_table()


class ShipDraft(Entity):
    """A ship design in progress. Until `hull_chosen` is true, the hull of `ship` is a placeholder."""

    kind: ClassVar[str] = "draft"

    ship: Ship
    hull_chosen: bool = False
    points: int = DEFAULT_SHIP_POINTS
    profit_factor: int | None = None  # the starting Profit Factor rolled with `points`
    rolled: bool = False
    existing: bool | None = None  # whether the dynasty already owns this ship; None until a user says
    step: str = "points"  # key of the builder step that the live screen shows
    outcome: Literal["", "commissioned", "scrapped"] = ""
    refund: int = 0  # the Ship Points that commissioning turned into Profit Factor

    def get_index_fields(self) -> IndexFields:
        return IndexFields(self.ship.name, public=True, open=not self.outcome)

    @property
    def unspent_points(self) -> int:
        return self.points - validation.get_ship_point_cost(self.ship)

    @property
    def blocking_errors(self) -> list[str]:
        """Validation errors that prevent commissioning, even by a GM."""
        if not self.hull_chosen:
            return ["No hull is chosen."]
        ship = self.ship
        required = ("Machine Spirit Oddity", ship.oddity), ("Past History", ship.history)
        errors = [f"It has no {label} yet." for label, row_id in required if not row_id]
        return [*errors, *validation.iter_structure_errors(ship)]

    @property
    def overridable_errors(self) -> list[str]:
        """Validation errors that only a GM can override."""
        return (
            [*validation.list_budget_errors(self.ship, self.points), *validation.iter_origin_errors(self.ship)]
            if self.hull_chosen
            else []
        )

    @property
    def validation_errors(self) -> list[str]:
        return self.blocking_errors + self.overridable_errors


def create_draft(game: Game, name: str = "", points: int | None = None) -> ShipDraft:
    game.require_role(Role.EXPLORER)
    if len(game.entities.get_names(ShipDraft, open=True)) >= MAX_OPEN_DRAFTS:
        raise UserError(
            t"{MAX_OPEN_DRAFTS} designs are already open. Finish or scrap one: {Operation.LIST_SHIPS} lists them."
        )
    draft = game.entities.add(
        ShipDraft(ship=create_empty_ship(name or DEFAULT_SHIP_NAME, tables.load_hull_table()["sword"]))
    )
    shipyard = game.entities.get_singleton(Shipyard)
    if shipyard.warrant_roll and not shipyard.warrant_used:
        _apply_warrant(draft, load_warrant_table().get_row(shipyard.warrant_roll))
    if points is not None:
        set_ship_points(game, draft, points)
    return draft


def require_editable_draft(game: Game, draft: ShipDraft) -> None:
    """Raise UserError if the user is not at least an explorer, or `draft` is commissioned or scrapped."""
    game.require_role(Role.EXPLORER)
    if draft.outcome:
        raise UserError(t"That design has been {draft.outcome}. Start another with {Operation.DESIGN_SHIP}.")


def _apply_warrant(draft: ShipDraft, warrant: WarrantRow) -> None:
    draft.points, draft.profit_factor, draft.rolled = warrant.points, warrant.profit_factor, True
    draft.existing = False


def roll_ship_points(game: Game, draft: ShipDraft) -> None:
    """Roll the Ship Points of `draft`. Until the first ship is commissioned, the roll applies to every design."""
    if draft.rolled and not game.is_gm:
        raise UserError("The Ship Points have been rolled. Only a GM can roll them again.")
    shipyard, roll = game.entities.get_singleton(Shipyard), game.dice.roll_formula("1d10")
    warrant = load_warrant_table().get_row(roll.total)
    result = f"{warrant.points} Ship Points"
    if shipyard.warrant_used:
        draft.points, draft.profit_factor, draft.rolled = warrant.points, None, True
    else:
        shipyard.warrant_roll = roll.total
        for open_draft in (draft, *game.entities.find_all(ShipDraft, open=True)):
            _apply_warrant(open_draft, warrant)
        result += f" and starting Profit Factor {warrant.profit_factor}"
    game.log_events(RollEvent(what="Warrant of Trade", roll=roll, result=result))


def is_existing_ship(game: Game, draft: ShipDraft) -> bool:
    """Return whether `draft` records a ship that the dynasty already owns.

    While `draft.existing` is None, that is assumed of an unrolled design in a campaign with its own Profit Factor.
    """
    if draft.existing is not None:
        return draft.existing
    return not draft.rolled and game.dynasty.wealth != Dynasty().wealth


def is_warrant_ship(game: Game, draft: ShipDraft) -> bool:
    """Return whether `draft` is the one new ship whose commissioning changes Profit Factor."""
    return not (game.entities.get_singleton(Shipyard).warrant_used or is_existing_ship(game, draft))


def set_existing_ship(game: Game, draft: ShipDraft, *, existing: bool) -> None:
    if existing and draft.rolled and not game.is_gm:
        raise UserError("The starting Profit Factor was rolled with these Ship Points. Only a GM can cancel it.")
    draft.existing = existing
    game.log_note(f"{draft.ship.name} is {'a ship that the dynasty already owns' if existing else 'a new ship'}")


def set_ship_points(game: Game, draft: ShipDraft, points: int) -> None:
    """Set the Ship Points of `draft`.

    Unspent points become Profit Factor, so only a GM may exceed DEFAULT_SHIP_POINTS or replace a roll.
    """
    if not MIN_SHIP_POINTS <= points <= MAX_SHIP_POINT_BUDGET:
        raise UserError(f"Enter Ship Points from {MIN_SHIP_POINTS} to {MAX_SHIP_POINT_BUDGET}.")
    if not game.is_gm and (points > DEFAULT_SHIP_POINTS or draft.rolled):
        raise UserError(
            f"Only a GM can enter more than {DEFAULT_SHIP_POINTS} Ship Points, or change points that were rolled."
        )
    draft.points, draft.profit_factor = game.log_change("Ship Points", draft.points, points), None


def choose_hull(game: Game, draft: ShipDraft, hull_id: str) -> None:
    hull = game.entities.get_singleton(Shipyard).require_hull(hull_id, game.campaign.enabled_books)
    removed_components = installation.change_hull(draft.ship, hull)
    draft.hull_chosen = True
    game.log_note(f"Hull: {hull.name}")
    if removed_components:
        game.log_note(f"Removed (wrong hull for them): {', '.join(component.name for component in removed_components)}")


def list_available_components(game: Game, draft: ShipDraft, *kinds: ComponentKind) -> list[ComponentType]:
    """Return the component types of `kinds` that the hull and Past History of `draft` allow.

    Essential components are included even if one of that kind is installed.
    """
    ship = draft.ship
    origins = "standard", validation.get_granted_origin(ship)
    offers = game.entities.get_singleton(Shipyard).list_compatible_components(
        ship.hull, game.campaign.enabled_books, *kinds
    )
    return [part for part in offers if part.origin in origins and not validation.get_installation_error(ship, part)]


def install_single_option_essentials(game: Game, draft: ShipDraft) -> None:
    """Install each missing essential component for which exactly one type is available."""
    for kind in validation.list_missing_essentials(draft.ship):
        if len(offers := list_available_components(game, draft, kind)) == 1:
            add_draft_component(game, draft, offers[0].id)


def set_draft_complication(
    game: Game, draft: ShipDraft, complication_kind: ComplicationKind, row_id: str | None = None
) -> None:
    """Set the Oddity or Past History of `draft` to `row_id`, or roll it if `row_id` is None."""
    table = get_complication_table(complication_kind)
    if complication_kind == "history" and (fixed_id := draft.ship.hull.history):
        if row_id not in (None, fixed_id):
            raise UserError(f"The Past History of a {draft.ship.hull.name} is always {table[fixed_id].name}.")
        row_id = fixed_id
    if row_id:
        game.log_note(f"Chosen: {table[row_id].name}")
    else:
        row_id = game.roll_table(table).id
    setattr(draft.ship, complication_kind, row_id)


def add_draft_component(game: Game, draft: ShipDraft, part_id: str, slot: WeaponSlot | None = None) -> None:
    if not draft.hull_chosen:
        raise UserError("Choose a hull first: it decides what fits.")
    component = game.entities.get_singleton(Shipyard).create_component(part_id, game.campaign.enabled_books)
    replaced = installation.install_component(draft.ship, component, slot)
    game.log_note(f"Added: {component.name}" + (f", in place of {replaced.name}" if replaced else ""))


def remove_draft_component(game: Game, draft: ShipDraft, number: int) -> None:
    game.log_note(f"Removed: {installation.uninstall_component(draft.ship, number).name}")


def choose_crew(game: Game, draft: ShipDraft, quality_id: str) -> None:
    quality = tables.load_crew_quality_table()[quality_id]
    if quality.points is None:
        raise UserError(f"An {quality.name} crew cannot be bought.")
    draft.ship.crew_rating = quality.rating
    game.log_note(f"Crew: {quality.name}")


def autofill_draft(game: Game, draft: ShipDraft) -> None:
    """Fill every unset choice of `draft` at random. Raises UserError if no valid design exists."""
    error_messages = []
    for ship in _iter_candidate_ships(game, draft):
        try:
            if validation.list_nonstandard_components(ship) and (
                origin_error := next(validation.iter_origin_errors(ship), None)
            ):
                raise UserError(origin_error)
            ShipAutofiller(ship, draft.points, game.dice, books=game.campaign.enabled_books).complete_ship()
        except UserError as error:
            error_messages.append(error.message)
            continue
        ship.oddity = ship.oddity or tables.load_oddity_table().roll_row(game.dice).id
        ship.name = generate_ship_name(game.dice) if ship.name == DEFAULT_SHIP_NAME else ship.name
        added_count = len(ship.components) - len(draft.ship.components)
        draft.ship, draft.hull_chosen = ship, True
        game.log_note(f"Completed, with {format_count(added_count, 'more component')}")
        return
    raise UserError(
        t"No legal ship can be completed. {error_messages[0]} Take something out, or choose a cheaper hull or crew."
    )


def _iter_candidate_ships(game: Game, draft: ShipDraft) -> Iterator[Ship]:
    """Yield a copy of the draft's ship for each possible hull and Past History, in random order."""
    rows = tables.load_history_table().rows
    histories = (
        [draft.ship.history] if draft.ship.history else [row.id for row in game.dice.pick_distinct(rows, len(rows))]
    )
    for hull in [None] if draft.hull_chosen else _list_candidate_hulls(game, draft):
        for history in histories:
            ship = draft.ship.model_copy(deep=True, update={"history": history})
            if hull and hull.history and draft.ship.history not in ("", hull.history):
                continue
            if hull:
                installation.change_hull(ship, hull)
            yield ship


def _list_candidate_hulls(game: Game, draft: ShipDraft) -> list[HullType]:
    """Return the most expensive affordable hulls in random order, then the others by ascending cost."""
    affordable = list_affordable_hulls(
        draft.points - validation.get_crew_cost(draft.ship.crew_rating), books=game.campaign.enabled_books
    )
    preferred = [hull for hull in affordable if hull.points >= max(other.points for other in affordable) - 10]
    remaining = [
        hull
        for hull in game.entities.get_singleton(Shipyard).list_hulls(game.campaign.enabled_books)
        if hull not in preferred
    ]
    return game.dice.pick_distinct(preferred, len(preferred)) + sorted(remaining, key=lambda hull: hull.points)


def build_profit_factor_effects(game: Game, draft: ShipDraft) -> list[ChangeProfitFactor]:
    """Return the Profit Factor changes for commissioning `draft`.

    A rolled starting value replaces the dynasty's own Profit Factor; income from holdings is kept.
    """
    if not is_warrant_ship(game, draft):
        return []
    starting_change = 0 if draft.profit_factor is None else draft.profit_factor - game.dynasty.wealth
    changes = (
        (starting_change, f"starting Profit Factor {draft.profit_factor}"),
        (max(0, draft.unspent_points), "leftover Ship Points"),
    )
    return [
        ChangeProfitFactor(gain=max(0, change), lose=max(0, -change), why=reason)
        for change, reason in changes
        if change
    ]


def commission_draft(game: Game, draft: ShipDraft, *, as_flagship: bool) -> list[Effect]:
    """Create the ship with the id of `draft`, and return the Profit Factor effects to run."""
    require_editable_draft(game, draft)
    game.require_role(Role.CAPTAIN)
    shipyard = game.entities.get_singleton(Shipyard)
    if draft.blocking_errors:
        raise UserError(" ".join(["The design is not finished.", *draft.blocking_errors]))
    if draft.overridable_errors and not game.is_gm:
        raise UserError(" ".join(["Only a GM can commission this design.", *draft.overridable_errors]))
    if shipyard.warrant_used and not game.is_gm:
        raise UserError("The Warrant of Trade has paid for one ship already. Only a GM can commission another.")
    effects: list[Effect] = [*build_profit_factor_effects(game, draft)]
    if draft.ship.name == DEFAULT_SHIP_NAME:
        draft.ship.name = generate_ship_name(game.dice)
    ship = game.entities.add(draft.ship.model_copy(deep=True, update={"id": draft.id}))
    ship.fill_gauges()
    draft.refund = max(0, draft.unspent_points) if is_warrant_ship(game, draft) else 0
    shipyard.warrant_used, draft.outcome = True, "commissioned"
    game.log_note(f"{ship.name} is commissioned: {ship.hull.name}")
    if as_flagship:
        previous_flagship = get_flagship(game)
        fleet.set_flagship(game, ship)
        fleet.remove_default_ship(game, previous_flagship)
    return effects


def scrap_draft(game: Game, draft: ShipDraft) -> None:
    game.require_role(Role.CAPTAIN)
    draft.outcome = "scrapped"
    game.log_note(f"The design for {draft.ship.name} is scrapped")
