"""Extended Actions: which ones the acting ship can take, and their tests."""

from collections.abc import Iterator

from rules.battle import assault, component_rules, mines, ordnance
from rules.battle.checks import (
    GUNNERY_DUTY,
    HELM_DUTY,
    build_battle_check,
    build_roll_effect,
    has_explorers,
    list_eligible_explorer_ids,
    list_exertion_modifiers,
    list_idle_explorer_ids,
    load_battle_action_table,
)
from rules.battle.context import BattleContext, ShipCombatant, TurnEffect
from rules.battle.extended_effects import (
    AUGURY_RANGE,
    ApplyExtendedActionSuccess,
    ResolveFailedFlankSpeed,
    get_loss_since_last_turn,
)
from rules.battle.manoeuvres import get_effective_speed, must_move
from rules.battle.models import IntelLevel
from rules.battle.repairs import get_repair_targets, get_required_lore_skill
from rules.battle.shooting import list_ready_weapons
from rules.decisions import SkillCheck
from rules.errors import UserError
from rules.flows import Effect
from rules.ships.component_effects import VentComponent, build_firefighting_check, list_burning_components
from rules.ships.repairs import list_repair_modifiers
from rules.ships.stats import ShipStat, ShipTestTag, ShipTrait
from rules.skills import Modifier

CREW_EXTENDED_ACTION_COUNT = 1  # a crew has three actions; manoeuvring and shooting use the other two
HAIL_ACTION_ID = "hail"
_EXERTION_BONUS_ACTION_IDS = ("repairs", "fight_fire")
_SHIP_TARGETED_ACTION_IDS = ("focused_augury", "hit_and_run", "jam", HAIL_ACTION_ID)


def count_remaining_actions(battle_ctx: BattleContext, actor: ShipCombatant) -> int:
    """Return how many more Extended Actions `actor` can take in this turn."""
    if has_explorers(battle_ctx, actor) and not battle_ctx.turn.auto:
        return len(list_idle_explorer_ids(battle_ctx))
    return max(
        0, CREW_EXTENDED_ACTION_COUNT - sum(not action.startswith(HAIL_ACTION_ID) for action in battle_ctx.turn.actions)
    )


def get_action_targets(battle_ctx: BattleContext, actor: ShipCombatant, action: str) -> dict[str, str]:
    """Return the valid targets of `action` as {key: name}; {"": ""} if it is available and needs none."""
    taken_actions = battle_ctx.turn.actions
    if (
        any(taken_action.startswith(HAIL_ACTION_ID) for taken_action in taken_actions)
        if action == HAIL_ACTION_ID
        else not count_remaining_actions(battle_ctx, actor)
    ):
        return {}
    return {
        key: name
        for key, name in _get_candidate_targets(battle_ctx, actor, action).items()
        if f"{action}:{key}" not in taken_actions
    }


def _get_candidate_targets(battle_ctx: BattleContext, actor: ShipCombatant, action: str) -> dict[str, str]:
    ship, find_enemies = actor.ship, battle_ctx.list_visible_enemies
    match action:
        case "lock_on" if ship.has_working_augurs:
            return {str(weapon.number): weapon.name for weapon in list_ready_weapons(battle_ctx, actor)}
        case "focused_augury" if ship.has_working_augurs:
            return _format_ship_targets(
                actor,
                [enemy for enemy in find_enemies(actor, AUGURY_RANGE) if enemy.unit.intel < IntelLevel.EVERYTHING],
            )
        case "hit_and_run" if not ship.has_trait(ShipTrait.NO_BOARDING):
            return _format_ship_targets(actor, find_enemies(actor, assault.RAID_RANGE))
        case "jam":
            return _format_ship_targets(
                actor, [enemy for enemy in find_enemies(actor, AUGURY_RANGE) if not enemy.unit.jammed]
            )
        case "hail" if not actor.unit.jammed:
            return _format_ship_targets(actor, [enemy for enemy in find_enemies(actor) if not enemy.unit.jammed])
        case "fight_fire":
            return {str(component.number): component.name for component in list_burning_components(ship)}
        case "repairs":
            return get_repair_targets(actor)
        case "reload" | "ready_craft" | "guide":
            return ordnance.get_ordnance_action_targets(battle_ctx, actor, action)
        case "aid":
            return {ShipTestTag.MANOEUVRABILITY.value: "Manoeuvrability", ShipTestTag.DETECTION.value: "Detection"}
    return {"": ""} if _is_untargeted_action_available(battle_ctx, actor, action) else {}


def _is_untargeted_action_available(battle_ctx: BattleContext, actor: ShipCombatant, action: str) -> bool:
    match action:
        case "active_augury":
            return actor.ship.has_working_augurs
        case "lay_mines":
            return mines.find_loaded_minelayer(battle_ctx, actor) is not None
        case "flank_speed":
            return must_move(battle_ctx, actor) and get_effective_speed(actor) > 0
        case "disinformation":
            return actor.ship.morale < actor.ship.get_gauge_maximum("morale")
        case "triage" | "hold_fast":
            return get_loss_since_last_turn(actor, "population" if action == "triage" else "morale") > 1
    return action in ("backs", "repel")


def _format_ship_targets(actor: ShipCombatant, vessels: list[ShipCombatant]) -> dict[str, str]:
    return {other.id: f"{other.name}, {actor.get_distance_to(other)} VU" for other in vessels}


def build_first_action_check(
    battle_ctx: BattleContext, actor: ShipCombatant, action: str, target_key: str
) -> SkillCheck:
    """Return the first test of `action` on `target_key`, a key from `get_action_targets`."""
    if action == "repairs" and (lore := get_required_lore_skill(actor, target_key)):
        return build_battle_check(
            battle_ctx, actor, f"Work out how to repair {get_repair_targets(actor)[target_key]}", [lore]
        )
    if action == HAIL_ACTION_ID and (vox_check := component_rules.build_vox_check(battle_ctx, actor)):
        return vox_check
    return _build_main_action_check(battle_ctx, actor, action, target_key)


def _build_main_action_check(
    battle_ctx: BattleContext, actor: ShipCombatant, action: str, target_key: str
) -> SkillCheck:
    entry = load_battle_action_table("actions")[action]
    terms = list_exertion_modifiers(battle_ctx) if action in _EXERTION_BONUS_ACTION_IDS else []
    if action == "hit_and_run":
        build_check = (
            assault.build_raid_check
            if actor.ship.has_trait(ShipTrait.TELEPORTARIUM)
            else assault.build_raid_approach_check
        )
        return build_check(battle_ctx, actor, battle_ctx.combatants[target_key])
    if action == "fight_fire" and (component := actor.ship.find_component(int(target_key))):
        return build_firefighting_check(actor.ship, component).model_copy(update={"modifiers": terms})
    if action == "repairs":
        terms += list_repair_modifiers(battle_ctx.game, actor.ship)
    if action == HAIL_ACTION_ID and actor.ship.has_trait(ShipTrait.FEUDING):
        terms.append(Modifier("Turbulent Past", battle_ctx.combatants[target_key].unit.regard))
    name = (
        battle_ctx.combatants[target_key].name
        if action in _SHIP_TARGETED_ACTION_IDS
        else _get_candidate_targets(battle_ctx, actor, action)[target_key]
    )
    prompt = f"{entry.name}: {name}" if name else entry.name
    return build_battle_check(
        battle_ctx,
        actor,
        prompt,
        entry.skills,
        entry.difficulty,
        tags=entry.tags,
        terms=terms,
        hidden_modifiers=_list_stealth_modifiers(battle_ctx, actor, action, target_key),
    )


def _list_stealth_modifiers(
    battle_ctx: BattleContext, actor: ShipCombatant, action: str, target_key: str
) -> list[Modifier]:
    """Return the ENEMY_AUGURY modifiers of a scan's target. Active Augury uses the stealthiest silent enemy."""
    if action == "focused_augury":
        return battle_ctx.combatants[target_key].ship.get_stat_breakdown(ShipStat.ENEMY_AUGURY, action)
    if action != "active_augury":
        return []
    breakdowns = (
        other.ship.get_stat_breakdown(ShipStat.ENEMY_AUGURY, ShipTestTag.SILENT_RUNNING)
        for other in battle_ctx.active_combatants
        if other.unit.silent and other.unit.side != actor.unit.side
    )
    return min(breakdowns, key=lambda terms: sum(term.value for term in terms), default=[])


class TakeExtendedAction(TurnEffect):
    """Effect that validates and starts the Extended Action `action`. `what` is the key of its target."""

    do: str = "battle.act"

    action: str
    what: str = ""

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        turn, game, duty = battle_ctx.turn, battle_ctx.game, f"{self.action}:{self.what}"
        current_duty = (
            turn.duties.get(game.current_explorer.id)
            if game.current_explorer and has_explorers(battle_ctx, actor) and not turn.auto
            else None
        )
        if self.action == HAIL_ACTION_ID and current_duty in (HELM_DUTY, GUNNERY_DUTY):
            duty = current_duty
        elif current_duty and not game.is_gm:
            raise UserError("You have used your Extended Action this turn. Each explorer can take one a turn.")
        if self.action not in load_battle_action_table("actions").rows_by_id or self.what not in get_action_targets(
            battle_ctx, actor, self.action
        ):
            raise UserError(f"{actor.name} cannot take that Extended Action now.")
        attempt = RollExtendedAction(action=self.action, what=self.what, duty=duty)
        if self.action == "hit_and_run":
            yield assault.start_hit_and_run(battle_ctx, actor, battle_ctx.combatants[self.what], duty)
        elif self.action == "ready_craft" and actor.ship.has_trait(ShipTrait.READIES_CRAFT):
            if eligible_ids := list_eligible_explorer_ids(battle_ctx, actor, duty):
                turn.duties.setdefault(eligible_ids[0], duty)
            ordnance.apply_ordnance_action(battle_ctx, actor, self.action, self.what)
        elif (self.action == "repairs" and get_required_lore_skill(actor, self.what)) or (
            self.action == HAIL_ACTION_ID and component_rules.build_vox_check(battle_ctx, actor)
        ):
            yield build_roll_effect(
                battle_ctx,
                actor,
                build_first_action_check(battle_ctx, actor, self.action, self.what),
                duty,
                passed=[attempt],
            )
        else:
            yield attempt
        turn.actions.append(f"{self.action}:{self.what}")


class RollExtendedAction(TurnEffect):
    do: str = "battle.attempt"

    action: str
    what: str
    duty: str

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        if self.what not in _get_candidate_targets(
            battle_ctx, actor, self.action
        ):  # the GM repaired the target in the meantime
            return
        check = _build_main_action_check(battle_ctx, actor, self.action, self.what)
        failed = [ResolveFailedFlankSpeed()] * (self.action == "flank_speed")
        battle_ctx.turn.urged = max(0, battle_ctx.turn.urged - (self.action in _EXERTION_BONUS_ACTION_IDS))
        yield build_roll_effect(
            battle_ctx,
            actor,
            check,
            self.duty,
            passed=[ApplyExtendedActionSuccess(action=self.action, what=self.what)],
            failed=failed,
        )


class VentBurningComponent(TurnEffect):
    """Effect that vents a burning component of the acting ship. It uses no action."""

    do: str = "battle.vent"

    component: int

    def apply_to_actor(self, battle_ctx: BattleContext, actor: ShipCombatant) -> Iterator[Effect]:
        if all(component.number != self.component for component in list_burning_components(actor.ship)):
            raise UserError("That component is not on fire.")
        yield VentComponent(ship=actor.id, component=self.component)
