"""Breaking and repairing items."""

from rules.crew import Role
from rules.decisions import SkillCheck
from rules.effects import LogNote
from rules.errors import UserError
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.operations import Operation
from rules.references import ItemId
from rules.treasure import ship_installation
from rules.treasure.inventory import find_pending_repair_scene, log_item_note, require_item_permission, split_stack
from rules.treasure.models import TreasureItem


class RecordLoreTestPassed(Effect):
    do: str = "treasure.understand"

    item: ItemId

    def apply(self, game: Game, flow: Flow) -> Effects | None:
        if (item := game.entities.get(TreasureItem, self.item)) and item.broken:
            item.understood = True
            return [_build_next_repair_check(item)]
        return None


class RepairItem(Effect):
    do: str = "treasure.mend"

    item: ItemId

    def apply(self, game: Game, flow: Flow) -> None:
        if (item := game.entities.get(TreasureItem, self.item)) and item.broken:
            mark_repaired(game, item)


def break_item(game: Game, item: TreasureItem, difficulty: int = 0) -> TreasureItem:
    """Mark `item` as broken and return it. For a stack, one unit is split off and broken."""
    require_item_permission(game, item)
    if item.broken:
        raise UserError(f"{item.name} is already broken.")
    if "unbreakable" in item.get_profile().tags and not game.is_gm:
        raise UserError(f"{item.name} is Indestructible. Only a GM can rule that something breaks it.")
    item = split_stack(game, item, 1)
    item.mark_broken(difficulty)
    log_item_note(game, item, f"{item.name} breaks. Repair: Tech-Use {difficulty:+}")
    return item


def build_repair_check(game: Game, item: TreasureItem) -> SkillCheck:
    """Return the first remaining repair test of `item`; passing it leads to the next.

    Any explorer may attempt a repair, regardless of ownership.
    """
    game.require_role(Role.EXPLORER)
    if ship_installation.find_installed_component(game, item):
        raise UserError(t"{item.name} is installed, so repair it with {Operation.REPAIR_SHIP}.")
    if not item.broken:
        raise UserError(f"{item.name} is not broken.")
    if not item.posted:
        raise UserError("Post it to the channel first, so that the explorers can work on it.")
    return _build_next_repair_check(item)


def restore_item(game: Game, item: TreasureItem) -> None:
    """Repair `item` without a test, and clear its lost Armour Points, fouling and conditions. GM only."""
    game.require_role(Role.GM)
    item.armour_lost, item.fouled, item.conditions = {}, False, []
    mark_repaired(game, item)


def _build_next_repair_check(item: TreasureItem) -> SkillCheck:
    (skill, difficulty), *remaining_tests = item.list_repair_tests()
    return SkillCheck(
        prompt=f"Work out how {item.name} was made" if remaining_tests else f"Repair {item.name}",
        skills=[skill],
        difficulty=difficulty,
        passed=[RecordLoreTestPassed(item=item.id) if remaining_tests else RepairItem(item=item.id)],
        failed=[LogNote(text=f"{item.name} stays broken")],
    )


def mark_repaired(game: Game, item: TreasureItem) -> None:
    if scene := find_pending_repair_scene(game, item):
        scene.clear_pending()
    item.broken, item.understood, item.repair_difficulty, item.repair_scene = False, False, 0, ""
    log_item_note(game, item, f"{item.name} is repaired")
