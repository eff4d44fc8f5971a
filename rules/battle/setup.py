"""Creating a battle and adding ships to it."""

from collections.abc import Iterable, Sequence
from itertools import count

from rules.battle.context import BattleContext, ShipCombatant, snapshot_gauges
from rules.battle.generator import FoeSpec, generate_foe_ship, resolve_foe_type
from rules.battle.geometry import EAST, WEST, Pose
from rules.battle.models import MAX_BATTLE_SHIPS, Battle, BattleSide, BattleUnit
from rules.battle.turns import StartNextTurn
from rules.entity import MAX_NAME_LENGTH
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.game import Game
from rules.log_events import HeadlineEvent, RollEvent
from rules.operations import Operation
from rules.ships.models import Ship, get_flagship
from rules.ships.stats import ShipStat, ShipTrait
from rules.worlds.surroundings import find_current_system

DEFAULT_START_DISTANCE, START_SHIP_SPACING = 20, 4  # in Void Units: between the sides, and between ships of one side
SIDES_BY_NAME: dict[str, BattleSide] = {"dynasty": "dynasty", "enemy": "enemy"}  # converts a plain str to a BattleSide


class StartBattle(Effect):
    """Effect that starts and posts a battle between the flagship and `foes`.

    The calling flow continues without waiting. If the flagship is already in a battle, `foes` join it.
    """

    do: str = "battle.start"

    name: str = "Void battle"
    foes: list[FoeSpec] = [FoeSpec()]
    surprised: BattleSide | None = None

    def apply(self, game: Game, flow: Flow) -> None:
        player_ship = get_flagship(game)
        if battle := find_active_battle(game, player_ship):
            for spec in self.foes:
                add_ships_from_spec(game, battle, spec, "enemy")
            game.queue_post(battle)
        elif not can_fight(player_ship):
            game.log_note(f"{player_ship.name} cannot fight, so no battle starts. The GM decides what happens")
        else:
            create_battle(game, self.name, [player_ship], self.foes, surprised=self.surprised)


def can_fight(ship: Ship) -> bool:
    return bool(ship.morale) and not ship.fate and not ship.has_trait(ShipTrait.INOPERABLE)


def require_can_fight(ship: Ship) -> None:
    if not can_fight(ship):
        raise UserError(t"{ship.name} cannot fight. A GM can restore it with {Operation.ADJUST_SHIP}.")


def find_active_battle(game: Game, ship: Ship) -> Battle | None:
    battle = game.entities.get(Battle, ship.battle) if ship.battle else None
    return battle if battle and not battle.outcome else None


def create_battle(
    game: Game,
    name: str,
    dynasty_ships: Sequence[Ship],
    foe_specs: Iterable[FoeSpec],
    *,
    distance: int = DEFAULT_START_DISTANCE,
    surprised: BattleSide | None = None,
    silent: bool = False,
) -> Battle:
    """Create and return a battle. Its first turn starts when its agenda is next run."""
    battle = game.entities.add(Battle(name=name, day=game.calendar.day))
    for ship in dynasty_ships:
        add_ship_to_battle(game, battle, ship, "dynasty", distance, silent=silent)
    for spec in foe_specs:
        add_ships_from_spec(game, battle, spec, "enemy", distance)
    for unit in battle.units:
        unit.surprised = unit.side == surprised
    game.log_events(HeadlineEvent(title=f"Battle is joined: {name}", source="Drydock p. 7"))
    if _is_in_nebula(game):
        battle.sight = game.roll_and_log("Maximum firing range in the nebula, in VU", "3d10")
    battle.agenda = [StartNextTurn()]
    game.queue_post(battle)
    return battle


def _is_in_nebula(game: Game) -> bool:
    system = find_current_system(game)
    location = system.find_place(game.surroundings.place) if system else None
    return bool(location and location.kind == "dust-cloud")


def add_ships_from_spec(
    game: Game,
    battle: Battle,
    spec: FoeSpec,
    side: BattleSide,
    distance: int = DEFAULT_START_DISTANCE,
    *,
    silent: bool = False,
) -> None:
    if spec.ship:
        add_ship_to_battle(
            game, battle, game.entities.require(Ship, spec.ship), side, distance, silent=silent
        ).den = spec.den
        return
    foe_type = resolve_foe_type(spec.type, game.campaign.enabled_books)
    for _ in range(spec.count):
        ship = generate_foe_ship(game.dice, spec, game.campaign.enabled_books)
        ship.name = _make_unique_name(
            ship.name, {combatant.name for combatant in BattleContext(game, battle).combatants.values()}
        )
        unit = add_ship_to_battle(game, battle, game.entities.add(ship), side, distance, silent=silent)
        unit.fearless, unit.den = foe_type.fearless, spec.den
    if foe_type.design or foe_type.make == "enemy":
        game.log_note(foe_type.summary, secret=True)


def add_ship_to_battle(
    game: Game, battle: Battle, ship: Ship, side: BattleSide, distance: int, *, silent: bool = False
) -> BattleUnit:
    """Place `ship` facing the other side and roll its Initiative. It acts from the next round."""
    if len(battle.units) >= MAX_BATTLE_SHIPS:
        raise UserError(f"A battle holds at most {MAX_BATTLE_SHIPS} ships.")
    if find_active_battle(game, ship) or any(unit.ship == ship.id for unit in battle.units):
        raise UserError(
            t"{ship.name} is already in a battle. "
            t"{Operation.SHOW_BATTLE} brings it up, and {Operation.END_BATTLE} ends it."
        )
    require_can_fight(ship)
    if side == "enemy" and not ship.npc:
        raise UserError(f"{ship.name} is the dynasty's, so it cannot be the enemy.")
    ship.battle, battle_ctx = battle.id, BattleContext(game, battle)
    roll = game.dice.roll_formula("1d10", int(ship.get_stat(ShipStat.DETECTION) / 10))
    game.log_events(RollEvent(what=f"{ship.name}: Initiative", roll=roll, secret=ship.npc))
    pose = _find_start_pose(battle_ctx, side, distance)
    unit = BattleUnit(
        ship=ship.id,
        side=side,
        pose=pose,
        initiative=roll.total,
        entered=snapshot_gauges(ship),
        last_turn=snapshot_gauges(ship),
        silent=silent,
    )
    if ship.has_trait(ShipTrait.REBELLIOUS) and game.dice.roll_one_in(3):
        unit.rebels_in = battle.round + game.dice.roll_die(5)
    battle.units.append(unit)
    battle.least_strength += ship.hull_integrity + ship.population
    battle_ctx.assign_map_marker(combatant := ShipCombatant(unit, ship))
    if battle.round:
        battle_ctx.log_combatant_note(combatant, "joins the battle")
    return unit


def _find_start_pose(battle_ctx: BattleContext, side: BattleSide, distance: int) -> Pose:
    opponent_pose = next(
        (combatant.unit.pose for combatant in battle_ctx.active_combatants if combatant.unit.side != side), None
    )
    heading, offset = (WEST, distance) if side == "enemy" else (EAST, -distance)
    x, y = (opponent_pose.x + offset, opponent_pose.y) if opponent_pose else (0, 0)
    occupied_squares = {unit.pose[:2] for unit in battle_ctx.battle.units}
    candidates = (Pose(x, y + START_SHIP_SPACING * rank * sign, heading) for rank in count() for sign in (1, -1))
    return next(pose for pose in candidates if pose[:2] not in occupied_squares)


def _make_unique_name(name: str, used_names: set[str]) -> str:
    candidates = (f"{name[: MAX_NAME_LENGTH - 3]} {number}" for number in count(2))
    return (
        name if name not in used_names else next(candidate for candidate in candidates if candidate not in used_names)
    )
