"""The outcomes of Phenomena and Perils that `OutcomeStep` cannot express as data."""

from copy import deepcopy

from rules.characters.character import Character
from rules.crew import Explorer, Role
from rules.damage.conditions import add_condition, apply_lethal_result, damage_characteristic, remove_condition
from rules.damage.reporting import log_character_note, log_character_roll
from rules.decisions import Choice, ChoiceOption
from rules.effects import ExplorerEffect
from rules.expeditions.tables import load_foe_table
from rules.fight import roster, weapons
from rules.fight.context import FightContext
from rules.fight.models import FoeGroup
from rules.fight.setup import can_fight, create_fight, find_explorer_fight
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.health.tracks import add_insanity
from rules.psychic.area import Area, CharacterReference
from rules.psychic.tables import SpecialOutcome
from rules.skill_tests import resolve_test
from rules.treasure.inventory import find_pending_repair_scene
from rules.treasure.models import TreasureItem

DAEMON_FOE_ID = "ebon-geist"
DAYS_IN_WEEK, DAEMON_PERCENT = 7, 50
MAX_LOCKED_IN_TESTS = 12  # outside a fight; afterwards the condition lasts until a rest


def list_equipped_items(game: Game, character: Character) -> list[TreasureItem]:
    items = game.entities.find_all(TreasureItem, parent=character.id) if isinstance(character, Explorer) else []
    return [item for item in items if item.is_equipped]


def apply_special_outcome(area: Area, victim: Character, outcome: SpecialOutcome, radius: int) -> Effects:
    """Apply `outcome` to `victim`, and return the GM's rulings that it needs."""
    game, combatant = area.game, area.find_combatant(victim)
    match outcome:
        case "darkness" if area.fight_ctx:
            fight = area.fight_ctx.fight
            fight.smoke_until_round = max(fight.smoke_until_round, fight.round)
        case "jam":
            _jam_guns(area, victim)
        case "lock_in":
            add_condition(game, victim, "locked_in")
            request = area.build_request(victim, "Willpower")
            if not combatant and any(resolve_test(game, request).passed for _ in range(MAX_LOCKED_IN_TESTS)):
                remove_condition(game, victim, "locked_in")
        case "time_slip":
            rounds = game.dice.roll_die(10)
            for condition_id in ["out_of_time", *["incorporeal"] * bool(combatant)]:
                add_condition(game, victim, condition_id, rounds=rounds)
            roll = game.dice.roll_formula("1d5")
            damage_characteristic(game, victim, "T", roll.total, permanent=True, roll=roll)
        case "swap":
            _swap_bodies(area, victim, radius)
        case "blood_rain":
            rounds = game.dice.roll_die(5)
            for character in victim, *area.list_others(victim, radius):
                add_condition(game, character, "blood_rain", rounds=rounds)
        case "vanish":
            day_count = DAYS_IN_WEEK * game.roll_and_log("Weeks in the warp", "1d10")
            add_condition(game, victim, "lost_in_warp", until_day=game.calendar.day + day_count)
            add_condition(game, victim, "warp_marked")
            if combatant:
                combatant.state.exit_reason = "removed"
        case "summon":
            rounds = game.roll_and_log("Rounds before it leaves", "1d10")
            return _summon_daemon(area, victim, radius, rounds)
        case "destroy":
            apply_lethal_result(game, victim)
            roll = game.dice.roll_formula("1d100")
            has_daemon = roll.total <= DAEMON_PERCENT
            log_character_roll(game, victim, "A daemon (50% chance)", roll, "appears" if has_daemon else "none")
            return _summon_daemon(area, victim, 1, 0) if has_daemon else []
        case "destroy_gear":
            return _destroy_gear(area, victim)
    return []


def _jam_guns(area: Area, victim: Character) -> None:
    if area.fight_ctx and (combatant := area.find_combatant(victim)):
        for weapon in weapons.list_weapons(area.fight_ctx, combatant):
            if weapon.clip and not weapon.is_melee and "never-jams" not in weapon.tags:
                weapons.jam_weapon(area.fight_ctx, combatant, weapon)
        return
    for item in list_equipped_items(area.game, victim):
        profile = item.get_profile()
        if profile.weapon and profile.weapon.clip and "never-jams" not in profile.tags:
            item.jammed = True
            log_character_note(area.game, victim, f"{item.name} jams")


def _swap_bodies(area: Area, psyker: Character, radius: int) -> None:
    game = area.game
    if candidates := [other for other in area.list_others(psyker, radius) if not other.profile.has_ability("Daemonic")]:
        partner, rounds = game.dice.pick_one(candidates), game.dice.roll_die(10)
        for character in psyker, partner:
            add_condition(game, character, "body_swapped", rounds=rounds)
            roll = game.dice.roll_formula("1d5")
            add_insanity(game, character, roll.total, roll)
    elif not resolve_test(game, area.build_request(psyker, "Willpower")).passed:
        add_condition(game, psyker, "unconscious", rounds=game.dice.roll_die(5))
        roll = game.dice.roll_formula("2d10")
        add_insanity(game, psyker, roll.total, roll)


def _summon_daemon(area: Area, psyker: Character, distance: int, rounds: int) -> Effects:
    summoning = _SummonDaemon(psyker=area.build_reference(psyker), distance=distance, rounds=rounds)
    if area.fight_ctx:
        return [summoning]
    options = [
        ChoiceOption(label="Start the fight", detail="With the explorers nearby", then=[summoning]),
        ChoiceOption(label="Play it without a fight"),
    ]
    return [Choice(prompt="A daemon has come through. The GM says what happens.", by=Role.GM, options=options)]


class _SummonDaemon(Effect):
    """Effect that puts a daemon `distance` metres from `psyker`, for `rounds` or, if that is 0, until it is slain."""

    do: str = "psychic.summon"

    psyker: CharacterReference
    distance: int
    rounds: int = 0

    def apply(self, game: Game, flow: Flow) -> None:
        area, row = Area(game, flow), load_foe_table()[DAEMON_FOE_ID]
        if not (psyker := area.find_character(self.psyker)):
            return
        group = FoeGroup(name=row.name, profile=deepcopy(row.profile), minor=False, distance=self.distance)
        explorers = [other for other in (psyker, *area.list_others(psyker)) if isinstance(other, Explorer)]
        fights = [area.fight_ctx.fight] if area.fight_ctx else [find_explorer_fight(game, other) for other in explorers]
        fight = next(filter(None, fights), None)
        if fight and roster.count_free_slots(fight_ctx := FightContext(game, fight)):
            roster.add_group(fight_ctx, group)
        elif not fight and any(map(can_fight, explorers)):
            fight = create_fight(game, "A daemon from the warp", explorers, [group], distance=self.distance)
        else:
            game.log_note("The daemon cannot be put in a fight, so the GM decides what it does")
            return
        daemon = fight.combatants[-1]
        if centre := area.find_combatant(psyker):
            daemon.position = centre.state.position + self.distance
        if self.rounds and daemon.character:
            add_condition(game, daemon.character, "summoned", rounds=self.rounds)


def _list_destructible_items(game: Game, explorer: Character) -> list[TreasureItem]:
    items = game.entities.find_all(TreasureItem, parent=explorer.id) if isinstance(explorer, Explorer) else []
    return [item for item in items if not {"cybernetic", "dogged", "unbreakable"} & item.get_profile().tags]


def _destroy_gear(area: Area, psyker: Character) -> Effects:
    if not isinstance(psyker, Explorer):
        if area.fight_ctx and (combatant := area.find_combatant(psyker)):
            for weapon in weapons.list_weapons(area.fight_ctx, combatant):
                if not (weapon.is_natural or weapon.is_unarmed):
                    weapons.destroy_weapon(area.fight_ctx, combatant, weapon)
        return []
    if not (items := _list_destructible_items(area.game, psyker)):
        return []
    options = [
        ChoiceOption(label="Destroy the gear", detail=f"Items lost: {len(items)}", then=[_DestroyGear(who=psyker.id)]),
        ChoiceOption(label="Spare the gear"),
    ]
    return [
        Choice(prompt="The blast destroys what the psyker carries. The GM confirms it.", by=Role.GM, options=options)
    ]


class _DestroyGear(ExplorerEffect):
    do: str = "psychic.destroy_gear"

    def apply(self, game: Game, flow: Flow) -> None:
        for explorer in self.iter_targets(game, flow):
            for item in _list_destructible_items(game, explorer):
                if scene := find_pending_repair_scene(game, item):
                    scene.clear_pending()
                game.entities.remove(item)
                game.log_note(f"Destroyed: {item.name}", explorer_id=explorer.id)
