"""Purchasing an item with an Acquisition Test against Profit Factor."""

from dataclasses import dataclass

from rules.crew import Role
from rules.decisions import Choice, ChoiceOption
from rules.effects import LogNote
from rules.errors import UserError
from rules.flows import Effect, Effects, Flow
from rules.formatting import format_modifiers, join_with_commas
from rules.game import Game
from rules.operations import Operation
from rules.ships.acquisition import (
    AcquisitionGradeEntry,
    AcquisitionTest,
    build_acquisition_modifiers,
    get_acquisition_target,
    load_acquisition_tables,
)
from rules.skills import Modifier
from rules.treasure import catalogue, inventory, tables
from rules.treasure.generator import ItemDesign
from rules.treasure.manual_entry import build_item
from rules.treasure.market import Market
from rules.treasure.models import HOLD_ID, TreasureItem
from rules.treasure.stats import CraftsmanshipGrade, ItemType

DEFAULT_AVAILABILITY = "scarce"
MAX_QUANTITY_BY_SCALE = {
    "negligible": 1, "trivial": 5, "minor": 30, "standard": 100, "major": 1_000, "significant": 5_000,
    "vast": inventory.MAX_QUANTITY,
}  # fmt: skip
_DEFAULT_VAST_QUANTITY = 10_000


class AddPurchasedItem(Effect):
    """Effect that adds `item` for its holder, or to the hold if that explorer has since left."""

    do: str = "treasure.bought"

    item: TreasureItem

    def apply(self, game: Game, flow: Flow) -> None:
        item = self.item.model_copy(deep=True)
        recipient = next((explorer for explorer in game.crew if explorer.id == item.holder), None)
        item.holder = recipient.id if recipient else HOLD_ID
        destination = "delivered" if recipient else "in the hold"
        text = f"Acquired, and {destination}: {inventory.format_name_and_quantity(item)}"
        game.log_note(text, explorer_id=recipient.id if recipient else "")
        game.queue_post(game.entities.add(item))


@dataclass(frozen=True, slots=True)
class PurchaseRequest:
    """The options of a purchase. None means that the user omitted the option."""

    name: str
    item_type: ItemType | None = None
    availability: str | None = None
    scale: str | None = None
    grade: CraftsmanshipGrade | None = None
    quantity: int | None = None
    commerce: int = 0
    modifier: int = 0
    roll: int | None = None
    holder_id: str | None = None


def build_purchase_effects(game: Game, request: PurchaseRequest, port_modifier: Modifier | None = None) -> Effects:
    """Validate `request` and return its effects: a note of the values used, then the test or the GM's approval.

    If only one of `scale` and `quantity` is given, the other is derived from it. The default is one item, for the
    user's explorer or, for a GM, the hold.
    """
    game.require_role(Role.EXPLORER)
    item = build_item(request.name, request.item_type, request.grade or "common")
    if item.design.type == "component":
        raise UserError(t"Ship components are acquired with {Operation.REFIT_SHIP}.")
    is_name_unconfirmed = not (item.design.base or request.availability or request.item_type)
    if is_name_unconfirmed and (suggestion := catalogue.find_similar_armoury_name(request.name)):
        raise UserError(f"Did you mean {suggestion}? If this is something else, give its availability too.")
    availability, availability_source = _resolve_availability(game, item, request.availability)
    item.quantity, scale = _resolve_quantity_and_scale(request.quantity, request.scale)
    inventory.require_item_capacity(game)
    buyer = None if game.is_gm else game.current_explorer
    item.holder = request.holder_id or (buyer.id if buyer else HOLD_ID)
    description, grade = inventory.format_name_and_quantity(item), item.design.craftsmanship
    modifiers = [
        *build_acquisition_modifiers(availability.id, scale, grade, request.commerce),
        *([port_modifier] if port_modifier else []),
        Modifier("situation", request.modifier),
    ]
    test = AcquisitionTest(
        what=description,
        modifiers=modifiers,
        roll=request.roll,
        buyer=buyer.id if buyer else "",
        passed=[AddPurchasedItem(item=item)],
        failed=[LogNote(text=f"Nobody will sell {description}")],
    )
    values_text = join_with_commas(
        f"Availability {availability.name} ({availability_source})",
        f"{grade.title()} craftsmanship{' (assumed)' * (grade == 'common' and not request.grade)}",
        f"quantity {item.quantity:,}{' (assumed)' * (not request.quantity)}",
    )
    if not (buyer and game.entities.get_singleton(Market).requires_approval):
        return [LogNote(text=values_text), test]
    request_note = LogNote(text=f"Asks to acquire {description}", explorer_id=buyer.id)
    return [request_note, LogNote(text=values_text), _build_approval_choice(game, test)]


def get_design_availability(design: ItemDesign) -> AcquisitionGradeEntry | None:
    """Return the rarest Availability among the base and upgrades of `design`, or None if the base has none."""
    if not (design.base and tables.get_base_item(design.base).availability):
        return None
    grades = load_acquisition_tables().availability
    rows = (grades[tables.get_base_item(base_id).availability] for base_id in (design.base, *design.upgrades))
    return min(rows, key=lambda row: row.modifier)


def _resolve_availability(game: Game, item: TreasureItem, entered_id: str | None) -> tuple[AcquisitionGradeEntry, str]:
    """Return the Availability to use, and a description of its source."""
    grades, listed = load_acquisition_tables().availability, get_design_availability(item.design)
    default = listed or grades[DEFAULT_AVAILABILITY]
    if entered_id in (None, default.id):
        if not listed:
            return default, "as entered" if entered_id else "assumed, as the armoury gives none"
        return default, "unconfirmed" if item.get_profile().unconfirmed else "from the armoury"
    entered = grades[entered_id or ""]
    if entered.modifier > default.modifier and not game.is_gm:
        raise UserError(
            f"{item.name} {'is' if listed else 'counts as'} {default.name}. Leave the availability out, "
            "or ask a GM to buy it for you at an easier one."
        )
    return entered, f"entered in place of {default.name}" if listed else "as entered"


def _resolve_quantity_and_scale(quantity: int | None, scale: str | None) -> tuple[int, str]:
    if quantity is None:
        quantity = min(MAX_QUANTITY_BY_SCALE[scale or "negligible"], _DEFAULT_VAST_QUANTITY)
    inventory.validate_quantity(quantity)
    scale = scale or next(scale for scale, max_quantity in MAX_QUANTITY_BY_SCALE.items() if quantity <= max_quantity)
    if quantity > MAX_QUANTITY_BY_SCALE[scale]:
        raise UserError(
            f"{scale.title()} scale buys at most {MAX_QUANTITY_BY_SCALE[scale]:,}. Leave the scale out to match it."
        )
    return quantity, scale


def _build_approval_choice(game: Game, test: AcquisitionTest) -> Choice:
    terms = join_with_commas(
        f"Profit Factor {game.dynasty.profit_factor}", format_modifiers(term for term in test.modifiers if term.value)
    )
    target = get_acquisition_target(game, test.modifiers)
    return Choice(
        prompt=f"Allow a test to acquire {test.what}, on a roll of {target} or less ({terms})?",
        by=Role.GM,
        options=[
            ChoiceOption(label="Approve", then=[test]),
            ChoiceOption(label="Refuse", then=[LogNote(text=f"The GM refused the request for {test.what}")]),
        ],
    )
