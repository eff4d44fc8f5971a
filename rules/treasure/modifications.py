"""Changes to the profile of an existing item: weapon upgrades and entered numbers."""

from dataclasses import replace

from rules.crew import Role
from rules.errors import UserError
from rules.game import Game
from rules.treasure import ammunition, catalogue, inventory, manual_entry, tables
from rules.treasure.manual_entry import ProfileInput
from rules.treasure.models import TreasureItem
from rules.treasure.stats import ItemType, ProfileOverrides

MAX_FIELD_RATING = 99


def list_available_upgrade_ids(item: TreasureItem) -> list[str]:
    return catalogue.list_fitting_upgrade_ids(item.effective_design, item.get_profile())


def toggle_upgrade(game: Game, item: TreasureItem, upgrade_id: str) -> TreasureItem:
    """Fit `upgrade_id` to one weapon of the stack `item`, or remove it if it is fitted. Return that weapon.

    Fitting consumes a loose upgrade of that kind if the weapon's holder has one.
    """
    inventory.require_item_permission(game, item)
    is_fitted = upgrade_id in item.design.upgrades
    if not (is_fitted or upgrade_id in list_available_upgrade_ids(item)):
        raise UserError(f"That upgrade does not fit {item.name}.")
    weapon, upgrade_name = inventory.split_stack(game, item, 1), tables.load_upgrade_table()[upgrade_id].name
    inventory.log_item_note(
        game, weapon, f"{upgrade_name} is {'removed from' if is_fitted else 'fitted to'} {weapon.name}"
    )
    other_ids = tuple(other_id for other_id in weapon.design.upgrades if other_id != upgrade_id)
    weapon.design = replace(weapon.design, upgrades=other_ids if is_fitted else (*other_ids, upgrade_id))
    if not is_fitted:
        held_items = game.entities.find_all(TreasureItem, parent=weapon.holder)
        if loose_upgrade := next((other for other in held_items if other.design.base == upgrade_id), None):
            ammunition.consume_item(game, loose_upgrade)
    return weapon


def update_item_numbers(game: Game, item: TreasureItem, profile_input: ProfileInput, field_rating: int | None) -> None:
    """Replace the values of `item` that `profile_input` or `field_rating` give, and keep the rest."""
    inventory.require_item_permission(game, item)
    if item.design.type == "component":
        raise UserError("A ship component takes its numbers from the shipyard.")
    if item.design.origin or field_rating is not None:
        game.require_role(Role.GM)
    entered = manual_entry.parse_profile_input(profile_input)
    entered.field_rating = field_rating
    values = {name: value for name, value in entered if value != getattr(ProfileOverrides(), name)}
    if not values:
        return
    if item.design.type == "gear" and item.has_no_profile and (entered.damage or entered.armour):
        weapon_type: ItemType = "ranged" if entered.is_ranged else "melee"
        item.design = replace(item.design, type=weapon_type if entered.damage else "armour")
    item.overrides = (item.overrides or ProfileOverrides()).model_copy(update=values)
    inventory.log_item_note(game, item, f"The numbers of {item.name} are edited")
