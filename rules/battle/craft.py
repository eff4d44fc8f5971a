"""Launching attack craft, their missions, attacks and recovery."""

from collections.abc import Iterator

from rules.battle import assault, intel, ordnance
from rules.battle.checks import build_battle_check, build_roll_effect, has_explorers, list_idle_explorer_ids
from rules.battle.context import BattleContext, FollowUpEffects, ShipCombatant, TurnEffect
from rules.battle.extended_actions import count_remaining_actions
from rules.battle.geometry import Pose
from rules.battle.interception import (
    FireTurrets,
    MarkerEffect,
    StartDogfight,
    build_craft_check,
    iter_patrol_effects,
    list_intercepting_patrols,
)
from rules.battle.models import CraftMission, CraftWing, OrdnanceMarker
from rules.entity import SavedModel
from rules.errors import UserError
from rules.flows import Effect, Flow
from rules.formatting import format_count
from rules.game import Game
from rules.log_events import RollEvent
from rules.references import ShipId
from rules.ships.attack_effects import ApplyImpactDamage
from rules.ships.component_effects import InflictConditions
from rules.ships.components import ComponentCondition
from rules.ships.critical_effects import InflictCritical
from rules.ships.gauge_effects import ShipEffect, log_ship_note
from rules.ships.models import Ship
from rules.ships.ordnance import CraftRole, Squadron
from rules.ships.stats import ShipStat, ShipTrait
from rules.ships.tables import ComponentKind

ATTACK_RANGE, ENDURANCE_TURNS, UNESCORTED_BOMBER_ENDURANCE_TURNS = 1, 4, 6
DEGREES_FOR_BOMBER_CRITICAL, BOMBER_DAMAGE_BONUS, LANDED_SQUADRON_BONUS = 4, 4, 10
HOLD_LANDING_DIFFICULTY, DEGREES_TO_DAMAGE_BAY = 10, 4
REPAIR_DECK_ID, REPAIR_DECK_DIFFICULTY, CRAFT_REPAIRED_PER_DEGREE = "craft_repair_deck", -10, 2
LAUNCH_ACTION_KEY = "launch:"


class WingOrder(SavedModel):
    """A mission with its target: the ship `target` of a strike, or the marker `target_number` of an interception."""

    mission: CraftMission
    target: ShipId = ""
    target_number: int = 0


def list_wing_orders(battle_ctx: BattleContext, carrier: ShipCombatant, *, is_fighter_wing: bool) -> list[WingOrder]:
    """Return the valid orders for a wing of `carrier`, except the order to return."""
    if not is_fighter_wing:
        return [WingOrder(mission="strike", target=enemy.id) for enemy in battle_ctx.list_visible_enemies(carrier)]
    return [
        WingOrder(mission="patrol"),
        *(
            WingOrder(mission="intercept", target_number=marker.number)
            for marker in ordnance.list_markers(battle_ctx.battle)
            if marker.side != carrier.unit.side and not ordnance.is_marker_hidden(battle_ctx, marker)
        ),
    ]


def can_launch_craft(battle_ctx: BattleContext, actor: ShipCombatant) -> bool:
    return bool(
        ordnance.count_ready_squadrons(actor)
        and not actor.unit.grappled
        and count_remaining_actions(battle_ctx, actor)
        and ordnance.count_free_markers(battle_ctx.battle)
    )


def list_squadrons_by_role(carrier: ShipCombatant, role: CraftRole) -> list[Squadron]:
    return [squadron for squadron in ordnance.list_stowed_squadrons(carrier) if squadron.craft_entry.role == role]


def _use_extended_action(battle_ctx: BattleContext, actor: ShipCombatant) -> None:
    """Record the launch as an Extended Action. Raises UserError if the current user has used theirs."""
    game, turn = battle_ctx.game, battle_ctx.turn
    if has_explorers(battle_ctx, actor) and not turn.auto:
        idle_ids, explorer = list_idle_explorer_ids(battle_ctx), game.current_explorer
        if explorer and explorer.id not in idle_ids and not game.is_gm:
            raise UserError("You have used your Extended Action this turn. Another explorer can launch the craft.")
        turn.duties[explorer.id if explorer and explorer.id in idle_ids else idle_ids[-1]] = LAUNCH_ACTION_KEY
    turn.actions.append(LAUNCH_ACTION_KEY)


class LaunchCraft(TurnEffect):
    """Effect that launches one wing as an Extended Action. `counts` holds its number of squadrons by role."""

    do: str = "battle.launch_craft"

    counts: dict[CraftRole, int]
    order: WingOrder

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> None:
        if not can_launch_craft(battle_ctx, actor):
            raise UserError(f"{actor.name} cannot launch now. It needs a ready squadron and an Extended Action.")
        counts, ready_count = self.counts, ordnance.count_ready_squadrons(actor)
        squadrons = [entry for role, count in counts.items() for entry in list_squadrons_by_role(actor, role)[:count]]
        if not 0 < len(squadrons) == sum(counts.values()) <= ready_count:
            raise UserError(f"Launch from 1 to {ready_count} of the squadrons that are aboard.")
        if counts.get("bomber") and counts.get("assault_boat"):
            raise UserError("A wing takes bombers or assault boats, not both. Fighters can escort either.")
        is_fighter_wing = len(squadrons) == counts.get("fighter")
        if self.order not in list_wing_orders(battle_ctx, actor, is_fighter_wing=is_fighter_wing):
            raise UserError("Fighters alone can patrol or intercept. Bombers and assault boats need an enemy ship.")
        _use_extended_action(battle_ctx, actor)
        launch_speeds = []
        for bay in ordnance.list_working_launchers(actor, ComponentKind.LANDING_BAY):
            remaining = [entry for entry in bay.squadrons if all(entry is not launched for launched in squadrons)]
            if len(remaining) < len(bay.squadrons):
                launch_speeds.append(ordnance.get_launcher_profile(bay).launch_speed)
            bay.squadrons = remaining
        is_unescorted = len(squadrons) == counts.get("bomber")
        wing = CraftWing(
            number=ordnance.allocate_marker_number(battle_ctx.battle),
            ship=actor.id,
            side=actor.unit.side,
            pose=actor.unit.pose,
            squadrons=squadrons,
            endurance=UNESCORTED_BOMBER_ENDURANCE_TURNS if is_unescorted else ENDURANCE_TURNS,
            launch_speed=min(launch_speeds),
        )
        _assign_order(wing, self.order)
        actor.unit.launched_squadron_count += len(squadrons)
        actor.unit.has_launched_craft = True
        battle_ctx.battle.wings.append(wing)
        battle_ctx.reveal_combatant(actor)
        battle_ctx.log_combatant_note(actor, f"launches {wing.label}: {format_count(len(squadrons), 'squadron')}")


def _assign_order(wing: CraftWing, order: WingOrder) -> None:
    wing.mission, wing.target, wing.target_number = order.mission, order.target, order.target_number


def list_commandable_wings(battle_ctx: BattleContext, actor: ShipCombatant) -> list[CraftWing]:
    """Return the wings of `actor` that can take a new order: those with endurance left."""
    return [wing for wing in ordnance.list_wings(battle_ctx, actor) if wing.endurance]


class RedirectWing(TurnEffect):
    """Effect that gives the wing `number` a new order. It uses no action."""

    do: str = "battle.redirect_wing"

    number: int
    order: WingOrder

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> None:
        wing = next((entry for entry in list_commandable_wings(battle_ctx, actor) if entry.number == self.number), None)
        if not wing or (
            self.order.mission != "return"
            and self.order not in list_wing_orders(battle_ctx, actor, is_fighter_wing=wing.role == "fighter")
        ):
            raise UserError("That wing cannot take that order now.")
        _assign_order(wing, self.order)
        battle_ctx.log_combatant_note(actor, f"gives {wing.label} a new order: {wing.mission}", is_internal=True)


def _find_destination(battle_ctx: BattleContext, wing: CraftWing, carrier: ShipCombatant) -> Pose | None:
    """Return the pose that `wing` flies towards, or None if its mission is no longer possible."""
    if wing.mission == "strike":
        target = battle_ctx.combatants.get(wing.target)
        is_possible = target and target.is_active and not target.unit.silent and wing.strike_squadrons
        return target.unit.pose if target and is_possible else None
    if wing.mission == "intercept":
        marker = ordnance.find_marker(battle_ctx.battle, wing.target_number)
        return marker.pose if marker and not ordnance.is_marker_hidden(battle_ctx, marker) else None
    return carrier.unit.pose


def start_wing_move(wing: CraftWing) -> Effect:
    """Use one turn of the endurance of `wing`, and return the effect that moves it."""
    distance = min(squadron.craft_entry.speed for squadron in wing.squadrons) + wing.launch_speed
    if not wing.endurance:
        wing.mission = "return"
    wing.trail, wing.met_patrols, wing.launch_speed, wing.endurance = [wing.pose], [], 0, max(0, wing.endurance - 1)
    return MoveWing(number=wing.number, distance=distance)


class MoveWing(MarkerEffect):
    """Effect that moves a wing up to `distance` VU, pausing for each patrol, and then performs its mission."""

    do: str = "battle.move_wing"

    distance: int

    def apply_to_marker(
        self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant
    ) -> FollowUpEffects:
        if not isinstance(wing := marker, CraftWing):
            return None
        if not (destination := _find_destination(battle_ctx, wing, owner)):
            _assign_order(wing, WingOrder(mission="return"))
            destination = owner.unit.pose
        start, arrival_range = wing.pose, 0 if wing.mission == "patrol" else ATTACK_RANGE
        bearing = start.get_compass_bearing_to(destination)
        for step in range(self.distance + 1):
            if step:
                is_last_step = step >= start.get_distance_to(destination)
                wing.pose = destination if is_last_step else start.move_on_bearing(bearing, step)
            if wing.mission != "patrol" and list_intercepting_patrols(battle_ctx, wing):
                continuation = MoveWing(number=self.number, distance=self.distance - step)
                return [*iter_patrol_effects(battle_ctx, wing), continuation]
            if wing.pose.get_distance_to(destination) <= arrival_range:
                return _perform_mission(battle_ctx, wing, owner)
        return None


def _perform_mission(battle_ctx: BattleContext, wing: CraftWing, carrier: ShipCombatant) -> Iterator[Effect]:
    if wing.mission == "strike":
        target = battle_ctx.combatants[wing.target]
        ordnance.log_marker_note(battle_ctx, wing, f"attacks {target.name}")
        _assign_order(wing, WingOrder(mission="return"))
        wing.endurance = 0
        yield FireTurrets(number=wing.number, target=target.id)
        yield RollCraftAttack(number=wing.number, target=target.id)
    elif wing.mission == "intercept":
        yield StartDogfight(number=wing.number, opponent=wing.target_number)
    elif wing.mission == "return" and (bays := ordnance.list_working_launchers(carrier, ComponentKind.LANDING_BAY)):
        ordnance.log_marker_note(battle_ctx, wing, "lands")
        hold_bays = {bay.number: len(bay.squadrons) for bay in bays if ShipTrait.REPLACES_HOLD in bay.traits}
        ordnance.remove_marker(battle_ctx, wing)
        for bay in bays:
            if len(bay.squadrons) > hold_bays.get(bay.number, len(bay.squadrons)):
                check = build_battle_check(
                    battle_ctx, carrier, f"Land in the {bay.name}", ["Pilot (Space Craft)"], HOLD_LANDING_DIFFICULTY
                )
                yield build_roll_effect(battle_ctx, carrier, check, failed=[ResolveFailedLanding(bay=bay.number)])


class ResolveFailedLanding(TurnEffect):
    do: str = "battle.failed_landing"

    bay: int

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        if battle_ctx.battle.degrees >= DEGREES_TO_DAMAGE_BAY:
            yield InflictConditions(ship=actor.id, component=self.bay, conditions=[ComponentCondition.DAMAGED])


class RollCraftAttack(MarkerEffect):
    do: str = "battle.craft_attack"

    target: ShipId

    def apply_to_marker(
        self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant
    ) -> FollowUpEffects:
        target = battle_ctx.combatants.get(self.target)
        if not isinstance(marker, CraftWing) or not marker.strike_squadrons or not target:
            return None
        modifiers = intel.split_visible_modifiers(target, target.ship.get_stat_breakdown(ShipStat.ENEMY_PILOTING))
        prompt = f"Lead {marker.label} against {target.name}"
        check = build_craft_check(battle_ctx, owner, marker.strike_squadrons, prompt, *modifiers)
        hit = ResolveCraftAttack(number=self.number, target=self.target)
        return [build_roll_effect(battle_ctx, owner, check, passed=[hit])]


class ResolveCraftAttack(MarkerEffect):
    do: str = "battle.craft_hits"

    target: ShipId

    def apply_to_marker(
        self, battle_ctx: BattleContext, marker: OrdnanceMarker, owner: ShipCombatant
    ) -> Iterator[Effect]:
        target, degrees = battle_ctx.combatants.get(self.target), battle_ctx.battle.degrees
        if not isinstance(marker, CraftWing) or not target or not target.is_active:
            return
        squadron_count = len(marker.strike_squadrons)
        if marker.role == "assault_boat":
            landed_count = min(1 + degrees, squadron_count)
            landed_text = format_count(landed_count, "squadron")
            ordnance.log_marker_note(battle_ctx, marker, f"lands {landed_text} on {target.name}")
            yield assault.FightRaid(target=target.id, duty="", bonus=LANDED_SQUADRON_BONUS * landed_count)
            return
        hit_count, aim = min(1 + degrees, 2 + squadron_count), intel.build_critical_targeting(owner, target)
        roll = battle_ctx.game.dice.roll_formula(f"{hit_count}d10", BOMBER_DAMAGE_BONUS * hit_count)
        battle_ctx.game.log_events(RollEvent(what=f"Bomber damage ({format_count(hit_count, 'hit')})", roll=roll))
        is_critical = degrees >= DEGREES_FOR_BOMBER_CRITICAL
        damage = max(0, roll.total - target.ship.get_stat(ShipStat.IMPACT_REDUCTION))
        min_damage = int(is_critical and not target.ship.is_crippled)
        yield ApplyImpactDamage(ship=target.id, damage=damage, at_least=min_damage, aim=aim)
        if is_critical:
            yield InflictCritical(ship=target.id, aim=aim)


def _list_depleted_squadrons(ship: Ship) -> list[Squadron]:
    return [squadron for bay in ship.launchers for squadron in bay.squadrons if squadron.losses]


def list_craft_repair_effects(battle_ctx: BattleContext, combatant: ShipCombatant) -> list[Effect]:
    """Return the Small Craft Repair Deck's test for a dynasty ship that launched craft and has losses."""
    ship = combatant.ship
    has_deck = any(component.base == REPAIR_DECK_ID and component.is_working for component in ship.components)
    if ship.npc or ship.fate or not (has_deck and combatant.unit.has_launched_craft and _list_depleted_squadrons(ship)):
        return []
    check = build_battle_check(battle_ctx, combatant, "Repair the attack craft", ["Tech-Use"], REPAIR_DECK_DIFFICULTY)
    return [check.model_copy(update={"passed": [RepairCraft(ship=ship.id)]})]


class RepairCraft(ShipEffect):
    do: str = "battle.repair_craft"

    def apply_to_ship(self, game: Game, flow: Flow, ship: Ship) -> None:
        repaired_count, max_count = 0, CRAFT_REPAIRED_PER_DEGREE * flow.degrees
        while repaired_count < max_count and (squadrons := _list_depleted_squadrons(ship)):
            max(squadrons, key=lambda squadron: squadron.losses).losses -= 1
            repaired_count += 1
        log_ship_note(game, ship, f"Attack craft repaired: {repaired_count}")
