"""Effects that grant or damage items."""

from collections.abc import Collection, Iterator
from typing import Annotated

from rules.armour import LOCATIONS, Location, format_location, get_sheet_armour_layer
from rules.crew import Explorer
from rules.dice import DiceAmount
from rules.effects import AddSheetNote, ExplorerEffect
from rules.flows import Effect, Flow
from rules.game import Game
from rules.references import ExplorerId, Reference
from rules.treasure import creation, inventory
from rules.treasure.generator import TreasureRequest
from rules.treasure.models import HOLD_ID, TreasureItem
from rules.treasure.stats import WEAPON_ITEM_TYPES, ItemType
from rules.treasure.tables import OriginId


class GainTreasure(ExplorerEffect):
    """Effect that generates at least one item.

    The items go to the hold unless `who` names an explorer or the explorer who took the test.
    """

    do: str = "treasure"

    who: Annotated[str, Reference(("explorer",), sentinels=(HOLD_ID, "*"))] = HOLD_ID
    count: DiceAmount = 1
    types: list[ItemType] = []  # one is picked uniformly; if empty, Table 2-24 is rolled
    origin: OriginId | None = None
    bonus: int = 0  # added to the Craftsmanship d10
    title: str = ""  # title of the cache, if there are several items

    def apply(self, game: Game, flow: Flow) -> None:
        count = game.roll_and_log("Items found", self.count)
        recipient = None if self.who == HOLD_ID else next(self.iter_targets(game, flow), None)
        request = TreasureRequest(tuple(self.types), self.origin, bonus=self.bonus)
        creation.grant_treasure(game, request, max(1, count), recipient.id if recipient else HOLD_ID, self.title)


class BreakWeapons(Effect):
    """Effect that breaks `count` weapons in total among those carried by `owners`.

    If too few are recorded, the remainder is noted on the first owner's sheet.
    """

    do: str = "break_weapons"

    owners: list[ExplorerId]
    count: int
    difficulty: int = 0  # modifier to the Tech-Use test to repair each weapon, e.g. -20

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        owners = [owner for owner_id in dict.fromkeys(self.owners) if (owner := game.entities.get(Explorer, owner_id))]
        carried_items = [item for owner in owners for item in game.entities.find_all(TreasureItem, parent=owner.id)]
        weapons = [item for item in carried_items if item.design.type in WEAPON_ITEM_TYPES and not item.broken]
        hit_weapons = game.dice.pick_distinct(
            (item for item in weapons for _ in range(min(item.quantity, self.count))), self.count
        )
        for item in hit_weapons:
            if "unbreakable" in item.get_profile().tags:
                game.log_note(
                    f"{item.name} is hit, but it is Indestructible and does not break", explorer_id=item.holder
                )
            else:
                inventory.split_stack(game, item, 1).mark_broken(self.difficulty)
                game.log_note(f"{item.name} breaks. Repair: Tech-Use {self.difficulty:+}", explorer_id=item.holder)
        if owners and (remaining_count := self.count - len(hit_weapons)):
            count_text = (
                "1 unrecorded weapon is" if remaining_count == 1 else f"{remaining_count} unrecorded weapons are"
            )
            owner_text = ", their own or a neighbour's" if owners[1:] else ""
            yield AddSheetNote(
                who=owners[0].id, text=f"{count_text} broken{owner_text}. Repair: Tech-Use {self.difficulty:+}"
            )


class LoseArmour(ExplorerEffect):
    """Effect that permanently removes `points` from every worn layer at `locations` random locations."""

    do: str = "lose_armour"

    points: int
    locations: int

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        for explorer in self.iter_targets(game, flow):
            hit_locations = game.dice.pick_distinct(LOCATIONS, self.locations)
            covered_locations = _reduce_worn_armour(game, explorer, self.points, hit_locations)
            for location in hit_locations if explorer.armour else []:
                before = get_sheet_armour_layer(explorer).points[location]
                points_lost = min(before, self.points)
                explorer.armour_lost[location] = explorer.armour_lost.get(location, 0) + points_lost
                game.log_change(
                    f"Armour, {format_location(location)}", before, before - points_lost, explorer_id=explorer.id
                )
            if not explorer.armour and (
                uncovered_names := [
                    format_location(hit_location)
                    for hit_location in hit_locations
                    if hit_location not in covered_locations
                ]
            ):
                yield AddSheetNote(
                    who=explorer.id, text=f"Armour loses {self.points} for good at: {', '.join(uncovered_names)}"
                )


class CorrodeArmour(ExplorerEffect):
    """Effect that removes `points` from the sheet's armour and from every location of worn armour items."""

    do: str = "corrode"

    points: int

    def apply(self, game: Game, flow: Flow) -> None:
        for explorer in self.iter_targets(game, flow):
            after = max(0, explorer.armour - self.points)
            explorer.armour = game.log_change("Armour", explorer.armour, after, explorer_id=explorer.id, reason="rot")
            _reduce_worn_armour(game, explorer, self.points, LOCATIONS)


class FoulRangedWeapons(ExplorerEffect):
    do: str = "foul_guns"

    def apply(self, game: Game, flow: Flow) -> None:
        for explorer in self.iter_targets(game, flow):
            for item in game.entities.find_all(TreasureItem, parent=explorer.id):
                if item.design.type == "ranged" and not (
                    item.packed or item.fouled or "unbreakable" in item.get_profile().tags
                ):
                    item.fouled = True
                    game.log_note(f"{item.name} is fouled, and one step less reliable", explorer_id=explorer.id)


def _reduce_worn_armour(game: Game, explorer: Explorer, points: int, locations: Collection[Location]) -> set[Location]:
    """Remove `points` at `locations` from each worn armour item. Return the locations that had armour."""
    covered_locations: set[Location] = set()
    for stack in game.entities.find_all(TreasureItem, parent=explorer.id):
        layer = stack.get_armour_layer()
        if not (
            layer
            and not layer.innate
            and (
                points_by_location := {
                    hit_location: current_points
                    for hit_location, current_points in layer.points.items()
                    if current_points and hit_location in locations
                }
            )
        ):
            continue
        item = inventory.split_stack(game, stack, 1)
        stack.packed = stack is not item  # the rest of a split stack is no longer worn
        for location, current_points in points_by_location.items():
            item.armour_lost[location] = item.armour_lost.get(location, 0) + min(current_points, points)
        losses = ", ".join(
            f"{format_location(hit_location)} {current_points} → {max(0, current_points - points)}"
            for hit_location, current_points in points_by_location.items()
        )
        game.log_note(f"{item.name}: {losses}", explorer_id=explorer.id)
        covered_locations.update(points_by_location)
    return covered_locations
