"""Effects that grant expedition rewards."""

from collections.abc import Iterator
from math import ceil

from rules.crew import Role
from rules.decisions import MAX_CHOICE_OPTIONS, Choice, ChoiceOption
from rules.dice import DiceAmount
from rules.endeavours import deposit_refs
from rules.endeavours.grants import ColonyGrant, ColonyTemplate
from rules.endeavours.standing import GainStanding
from rules.expeditions import tables
from rules.expeditions.models import require_encounter
from rules.flows import Effect, Flow
from rules.game import Game
from rules.operations import Operation
from rules.references import PlaceReference
from rules.ships.models import get_flagship
from rules.ships.tables import ComponentOrigin, list_enabled_components
from rules.treasure import creation, manual_entry
from rules.treasure.generator import ItemDesign, TreasureRequest
from rules.treasure.models import TreasureItem
from rules.treasure.stats import ItemType
from rules.treasure.tables import OriginId
from rules.worlds import deposits, generator
from rules.worlds.repository import PlaceLocation, resolve_ref, save_world_entity
from rules.worlds.tables import PRIMARY, DepositCategory

CACHE_ITEM_COUNT_DICE = "1d5+1"


def _find_deposit_world(game: Game, flow: Flow) -> PlaceLocation | None:
    """Return the expedition's world, or None if it was removed. An expedition that never had one gets a new world."""
    setting = require_encounter(flow).get_setting(game)
    return (
        resolve_ref(game, setting.world)
        if setting.had_world or setting.world
        else _create_world(game, flow, revealed=True)
    )


def _create_world(game: Game, flow: Flow, *, revealed: bool) -> PlaceLocation:
    """Create a Verdant planet as the expedition's world."""
    setting = require_encounter(flow).get_setting(game)
    planet = generator.generate_planet(game.dice, PRIMARY, "verdant", books=game.campaign.enabled_books)
    planet.world.revealed = revealed
    location = PlaceLocation(save_world_entity(game, planet), planet.world)
    setting.world, setting.territory, setting.had_world = location.ref, "", True
    game.log_note(
        f"The expedition had no world for its deposit, so {planet.world.name} is created", secret=not revealed
    )
    return location


def _build_missing_world_choice(effect: Effect) -> Choice:
    """Return the GM's decision on `effect`, which needs the expedition's removed world."""
    return Choice(
        prompt="This reward adds a deposit, but the expedition's world has been removed",
        by=Role.GM,
        secret=True,
        options=[
            ChoiceOption(label="Add no deposit"),
            ChoiceOption(label="Put it on a new, secret planet", then=[CreateSecretWorld(), effect]),
        ],
    )


class CreateSecretWorld(Effect):
    """Effect that replaces the expedition's removed world with an unrevealed planet."""

    do: str = "expedition.create_world"

    def apply(self, game: Game, flow: Flow) -> None:
        _create_world(game, flow, revealed=False)


class GainLoot(Effect):
    """Effect that adds `count` generated treasure items, at least one, to the hold."""

    do: str = "expedition.loot"

    count: DiceAmount
    per_degrees: int = 0  # one extra item per this many degrees of success on the last test
    types: list[ItemType] = []
    origin: OriginId | None = None

    def apply(self, game: Game, flow: Flow) -> None:
        encounter = require_encounter(flow)
        count = game.roll_and_log("Items found", self.count)
        if self.per_degrees and flow.last:
            count += flow.last.degrees // self.per_degrees
        expedition = encounter.find_expedition(game)
        artefacts = tables.get_motives_by_id()[expedition.motive].artefacts if expedition else None
        request = TreasureRequest(tuple(self.types), self.origin)
        if artefacts and self.origin in (None, artefacts.origin):
            request = TreasureRequest(tuple(self.types), artefacts.origin, mark=artefacts.mark)
        creation.grant_treasure(game, request, max(1, count), title=encounter.name)


class LootCache(Effect):
    """Effect that loots an Archeotech Cache once (page 28). The cache's Abundance limits the item count."""

    do: str = "expedition.loot_cache"

    deposit: PlaceReference  # a `rules.endeavours.deposit_refs` reference

    def apply(self, game: Game, flow: Flow) -> None:
        if not (located_deposit := deposit_refs.find_deposit(game, self.deposit)):
            return
        item_cost, component_cost = (int(deposits.get_depletion_amount(use)) for use in ("item", "component"))
        count = min(
            game.roll_and_log("Items found", CACHE_ITEM_COUNT_DICE), ceil(located_deposit[1].abundance / item_cost)
        )
        items = creation.grant_treasure(
            game, TreasureRequest(origin="archeotech"), count, title=require_encounter(flow).name
        )
        cost = sum(component_cost if item.design.type == "component" else item_cost for item in items)
        deposits.decrease_abundance(
            game, *located_deposit, cost, reason=f"{item_cost} an item, {component_cost} a ship component"
        )


class GainComponent(Effect):
    """Effect that grants a catalogue component of `origin`, preferring one that fits the flagship."""

    do: str = "expedition.component"

    origin: ComponentOrigin
    chosen: bool = False  # the explorers choose it
    base: str = ""

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        rows = [row for row in list_enabled_components(game.campaign.enabled_books) if row.origin == self.origin]
        if self.chosen:
            options = [
                ChoiceOption(label=row.name, detail=row.summary, then=[GainComponent(origin=self.origin, base=row.id)])
                for row in rows[:MAX_CHOICE_OPTIONS]
            ]
            yield Choice(prompt=f"Choose the {self.origin} component", options=options)
        else:
            compatible_rows = [row for row in rows if row.find_size(get_flagship(game).hull.hull_class)]
            _add_to_hold(
                game,
                TreasureItem(
                    design=ItemDesign("component", self.base or game.dice.pick_one(compatible_rows or rows).id)
                ),
            )


class GainNamedItem(Effect):
    do: str = "expedition.keepsake"

    name: str

    def apply(self, game: Game, flow: Flow) -> None:
        _add_to_hold(game, manual_entry.build_item(self.name, "gear"))


def _add_to_hold(game: Game, item: TreasureItem) -> None:
    game.queue_post(game.entities.add(item))
    game.log_note(f"Added to the hold: {item.name}")


class GainDeposit(Effect):
    """Effect that adds a deposit of `category`.

    If `richer` is set and the world has such deposits, it raises the Abundance of each instead.
    """

    do: str = "expedition.deposit"

    category: DepositCategory
    abundance: DiceAmount = 0  # rolled as usual if not given
    richer: DiceAmount = 0

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        world, reason = _find_deposit_world(game, flow), require_encounter(flow).name
        if world is None:
            yield _build_missing_world_choice(self)
            return
        matching_deposits = [
            deposit for deposit in world.place.list_all_deposits() if deposit.category == self.category
        ]
        if self.richer and matching_deposits:
            for deposit in matching_deposits:
                deposits.increase_abundance(game, world, deposit, self.richer, reason=reason)
        else:
            deposits.add_deposit(game, world, self.category, abundance=self.abundance, reason=reason)


class RaiseAbundance(Effect):
    """Effect that raises every deposit on the world to a roll of `abundance`. A world with none gains one."""

    do: str = "expedition.abundance"

    abundance: DiceAmount

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        world, reason = _find_deposit_world(game, flow), require_encounter(flow).name
        if world is None:
            yield _build_missing_world_choice(self)
            return
        for deposit in world.place.list_all_deposits():
            deposits.increase_abundance(
                game, world, deposit, game.dice.roll_total(self.abundance) - deposit.abundance, reason=reason
            )
        if not world.place.list_all_deposits():
            yield GainDeposit(category="mineral", abundance=self.abundance)


class GrantColony(Effect):
    do: str = "expedition.colony"

    points: int = 0
    colony: ColonyTemplate | None = None

    def apply(self, game: Game, flow: Flow) -> None:
        encounter = require_encounter(flow)
        world = encounter.get_setting(game).world
        game.entities.add(ColonyGrant(name=encounter.name, world=world, points=self.points, colony=self.colony))
        won = "A colony is won" if self.colony else f"A colony here starts with {self.points} Achievement Points"
        game.log_note(t"{won}. Take it up with {Operation.FOUND_COLONY}")


class GainHaven(Effect):
    do: str = "expedition.haven"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        setting = require_encounter(flow).get_setting(game)
        world, site = resolve_ref(game, setting.world), tables.load_site_table()[setting.site].name
        expedition = require_encounter(flow).find_expedition(game)
        name = world.place.name if world and world.place.revealed else expedition.name if expedition else ""
        yield GainStanding(bond="haven", faction=f"{site}, {name}")
