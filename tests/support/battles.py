"""Battle fixtures for tests."""

from rules.battle import ordnance, setup, turns
from rules.battle.context import BattleContext
from rules.battle.generator import FoeSpec
from rules.battle.geometry import EAST, Pose
from rules.battle.models import MAX_ORDNANCE_MARKERS, BattleTurn
from rules.battle.tactics import PlayAutomaticTurn
from rules.books import Book
from rules.campaign.engine import run_effects
from rules.dice import Dice
from rules.ships.components import Component
from rules.ships.enemies import load_enemy_tables
from rules.ships.models import create_empty_ship, get_flagship
from rules.ships.ordnance import load_ordnance_tables
from rules.ships.tables import WeaponSlot, load_component_table, load_hull_table
from tests.support.decisions import resolve_all_randomly
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


class DuelFixture:
    """A battle in which the flagship, at (0, 0) heading east, is acting.

    By default the enemy is one raider with crew rating 40, at `enemy_position`, also heading east.
    """

    def __init__(self, enemy_position=(6, 0), *, foes=(FoeSpec(name="Jackal"),), explorers=0, game=None):  # noqa: B008
        self.game = game or create_game(explorer_count=explorers)
        self.battle = setup.create_battle(self.game, "Duel", [get_flagship(self.game)], foes)
        run_effects(self.game, self.battle)
        self.player, self.enemy, *self.others = self.battle_ctx.combatants.values()
        self.enemy.unit.pose = Pose(*enemy_position, EAST)
        self.start_turn(self.player)

    @property
    def battle_ctx(self):
        return BattleContext(self.game, self.battle)

    @property
    def public_log(self):
        """The public log events of the latest order, as JSON lines."""
        return "\n".join(event.model_dump_json() for event in self.game.events if not event.secret)

    def start_turn(self, combatant):
        """Start a new turn for `combatant`, with all other ships queued after it."""
        self.battle.turn = BattleTurn(ship=combatant.id, number=self.battle.turn.number + 1)
        self.battle.queue = [ship_id for ship_id in self.battle_ctx.combatants if ship_id != combatant.id]

    def add_launcher(self, component_id, combatant=None):
        """Install the launcher `component_id` on `combatant`, by default the flagship, and return it."""
        component = Component(base=component_id)
        return (combatant or self.player).ship.add_component(component, next(iter(component.type.slots), None))

    def end_turn(self, *faces, then=None):
        """End the current turn as if the ship had moved, with the scripted dice `faces`."""
        self.battle.turn.moved = True
        self.run_order(turns.EndTurn(), *faces, then=then)

    def run_order(self, order, *faces, then=None):
        """Run `order` with the scripted dice `faces`, and assert that all of them are used."""
        self.game.dice = dice = ScriptedDice(*faces, fallback_seed=then)
        self.game.events.clear()
        run_effects(self.game, self.battle, *turns.build_order_effects(self.game, self.battle, order))
        assert not dice.faces, f"unused dice: {list(dice.faces)}"


def simulate_random_battle(seed, on_turn_end=lambda battle_ctx: None):
    """Play a battle between random NPC ships to its end, calling `on_turn_end` after each turn."""
    game = create_game(dice := Dice(seed))
    foe_type_ids = [
        "raider",
        "raider",
        "pirate",
        "frigate",
        "light_cruiser",
        "cruiser",
        "merchant",
        "station",
        "daemonship",
    ]
    battle = setup.create_battle(game, "Melee", [], [])
    for side in ("dynasty", "enemy", *dice.pick_distinct(setup.SIDES_BY_NAME, dice.roll_die(3) - 1)):
        setup.add_ships_from_spec(
            game, battle, FoeSpec(type=dice.pick_one(foe_type_ids)), side, dice.roll_die(30), silent=dice.roll_one_in(8)
        )
    run_effects(game, battle)
    while not battle.outcome:
        game.events.clear()
        run_effects(game, battle, PlayAutomaticTurn())
        resolve_all_randomly(game, battle)
        on_turn_end(BattleContext(game, battle))
    return game, battle


def create_ordnance_ship(*component_ids, name="Arsenal"):
    """Return an NPC Lunar-class cruiser whose only weapons are the launchers `component_ids`."""
    essentials = "jovian_4", "strelov_2", "geller_field", "single_shield", "combat_bridge", "vitae", "voidsmen", "m100"
    ship = create_empty_ship(name, load_hull_table()["lunar"])
    for component_id in (*essentials, *component_ids):
        component = Component(base=component_id)
        ship.add_component(component, next(iter(component.type.slots), None))
    ship.npc = True
    ship.fill_gauges()
    return ship


def simulate_ordnance_battle(seed, on_turn_end=lambda battle_ctx: None):
    """Play a battle between the flagship, Imperial ships with launchers and random enemy classes to its end."""
    game = create_game(dice := Dice(seed), explorer_count=seed % 3)
    game.campaign.books = list(Book)
    launcher_ids = [row.id for row in load_component_table().rows if row.launcher]
    allies = [game.entities.add(create_ordnance_ship(*dice.pick_distinct(launcher_ids, 3)))]
    get_flagship(game).add_component(Component(base=dice.pick_one(launcher_ids)), WeaponSlot.PROW)
    get_flagship(game).clamp_gauges()
    for ship in (*allies, get_flagship(game)):
        for stock in (stock for launcher in ship.launchers for stock in launcher.torpedoes):
            warhead = dice.pick_one(load_ordnance_tables().warheads.rows)
            stock.warhead = warhead.id
            stock.guidance = warhead.guidance or dice.pick_one(load_ordnance_tables().guidances.rows).id
    battle = setup.create_battle(game, "Melee", [get_flagship(game), *allies], [])
    for entry in dice.pick_distinct(load_enemy_tables().ships.rows, dice.roll_die(3)):
        setup.add_ships_from_spec(
            game, battle, FoeSpec(type=entry.id), "enemy", dice.roll_die(30), silent=dice.roll_one_in(8)
        )
    run_effects(game, battle)
    while not battle.outcome:
        game.events.clear()
        run_effects(game, battle, PlayAutomaticTurn())
        resolve_all_randomly(game, battle)
        on_turn_end(BattleContext(game, battle))
    return game, battle


def assert_battle_invariants(battle_ctx):
    battle = battle_ctx.battle
    assert battle.round < 1000
    assert battle.outcome or battle_ctx.acting_combatant.is_active
    markers = ordnance.list_markers(battle)
    assert len(markers) <= (0 if battle.outcome else MAX_ORDNANCE_MARKERS)
    assert all(marker.count > 0 and marker.ship in battle_ctx.combatants for marker in markers)
    assert all(0 < salvo.remaining_range <= 60 for salvo in battle.salvoes)
    assert all(0 <= wing.endurance <= 6 for wing in battle.wings)
    for combatant in battle_ctx.combatants.values():
        ship, unit = combatant.ship, combatant.unit
        for launcher in ship.launchers:
            assert 0 <= launcher.ordnance_count <= launcher.type.launcher.capacity
            assert all(0 <= entry.losses < entry.craft_entry.size for entry in launcher.squadrons)
        for gauge in ("hull_integrity", "population", "morale"):
            assert 0 <= getattr(ship, gauge) <= ship.get_gauge_maximum(gauge)
        assert 0 <= unit.pose.heading < 8
        assert all(component.shut_down >= 0 for component in ship.components)
        assert all(turns_left > 0 for turns_left in unit.repairs.values())
        assert not unit.grappled or battle_ctx.combatants[unit.grappled].unit.grappled == combatant.id
        assert bool(ship.battle) != bool(battle.outcome)
