"""What rest and the calendar restore: Fatigue, characteristics, Wounds, and conditions that run out."""

from collections.abc import Callable
from functools import singledispatch

from rules.characters.character import Character, Condition
from rules.crew import Explorer
from rules.damage.conditions import add_condition, is_dead_or_dying, remove_condition
from rules.damage.turn_order import is_in_fight
from rules.entity import ENTITY_TYPES, Entity
from rules.errors import UserError
from rules.flows import Effects, import_rule_modules
from rules.game import Game
from rules.health.characteristics import heal_characteristic, is_zero_score_condition
from rules.health.healing import heal_naturally
from rules.operations import Operation
from rules.teams import ExplorerLocation, get_locations

HOURS_IN_DAY = 24
FULL_REST_HOURS = 8


@singledispatch
def get_hours_per_fatigue(host: Entity) -> int:
    """Return the hours of rest that remove 1 Fatigue at the site or expedition `host`. Its type may override this."""
    return 1


def add_local_condition(game: Game, explorer: Explorer, condition_id: str) -> None:
    """Add a `local` condition, which ends once `explorer` has left their present site or expedition."""
    location = get_locations(game).get(explorer.id)
    _end_local_conditions(game, explorer, location)
    explorer.health.exposure_host_id = _get_host_id(location)
    add_condition(game, explorer, condition_id)


def end_scene_conditions(game: Game, character: Character) -> None:
    """Remove the conditions that last for a scene or for a number of rounds."""
    _remove_conditions(game, character, _is_scene_condition)


def end_round_conditions(game: Game, character: Character) -> None:
    """Remove the conditions that last for a number of rounds, which nothing counts down outside a fight."""
    if character.conditions and not is_in_fight(game, character):
        _remove_conditions(game, character, lambda condition: condition.rounds is not None)


def rest_explorer(game: Game, explorer: Explorer, hours: int) -> None:
    """End the scene for `explorer`, and apply `hours` of unbroken rest. The calendar does not move.

    Raises UserError if `explorer` is in a fight.
    """
    if is_in_fight(game, explorer):
        raise UserError(t"{explorer.name} is in a fight and cannot rest. A GM ends it with {Operation.END_FIGHT}.")
    if not is_dead_or_dying(explorer):
        _apply_recovery(game, explorer, get_locations(game).get(explorer.id), hours, night_count=0)


def set_bed_rest(game: Game, explorer: Explorer, *, is_resting: bool) -> None:
    """Start or end the full rest of `explorer`. An explorer who is not hurt does not start it."""
    if is_resting and explorer.wounds:
        add_condition(game, explorer, "bed_rest")
    else:
        remove_condition(game, explorer, "bed_rest")


def recover_crew(game: Game, days: int) -> Effects:
    """Apply `days` of the calendar, each a night's rest and a day of natural healing, to the whole crew."""
    patients = [
        explorer
        for explorer in game.crew
        if (explorer.wounds or explorer.fatigue or explorer.conditions or explorer.characteristic_damage)
        and not any(condition.id == "dying" or condition.row.out_of_play for condition in explorer.conditions)
    ]
    locations = get_locations(game) if patients else {}
    for explorer in patients:
        if is_in_fight(game, explorer):
            game.log_note("Does not recover while in a fight", explorer_id=explorer.id)
            continue
        location = locations.get(explorer.id)
        _end_expired_conditions(game, explorer)
        _apply_recovery(game, explorer, location, days * HOURS_IN_DAY, night_count=days)
        heal_naturally(game, explorer, days, is_resting=not location and bool(explorer.find_condition("bed_rest")))
        if not explorer.wounds:
            remove_condition(game, explorer, "bed_rest")
    return []


def _apply_recovery(
    game: Game, explorer: Explorer, location: ExplorerLocation | None, hours: int, night_count: int
) -> None:
    """Apply `hours`. If `night_count` is 0 they are all rest; otherwise only that many nights are."""
    end_scene_conditions(game, explorer)
    _end_local_conditions(game, explorer, location)
    blocked = {name for condition in explorer.conditions for name in condition.row.blocks_recovery}
    for characteristic in sorted(explorer.characteristic_damage.keys() - blocked) if hours else ():
        heal_characteristic(game, explorer, characteristic, hours)
    rest_hours = night_count * FULL_REST_HOURS or hours
    fatigue = explorer.fatigue
    if "fatigue" not in blocked:
        import_rule_modules()  # registers the implementations of `get_hours_per_fatigue`
        host_key = location.host_key if location else None
        host = game.entities.get(ENTITY_TYPES[host_key[0]], host_key[1]) if host_key else None
        effective_hours = rest_hours // (get_hours_per_fatigue(host) if host else 1)
        fatigue = 0 if effective_hours >= FULL_REST_HOURS else max(0, fatigue - effective_hours)
    if rest_hours >= FULL_REST_HOURS:
        fatigue = max([fatigue, *(condition.row.fatigue_after_sleep for condition in explorer.conditions)])
    reason = "rest" if fatigue < explorer.fatigue else "nightmares"
    explorer.fatigue = game.log_change("Fatigue", explorer.fatigue, fatigue, explorer_id=explorer.id, reason=reason)


def _end_expired_conditions(game: Game, character: Character) -> None:
    """A condition from a characteristic of 0 does not expire, because it ends when the characteristic heals."""
    _remove_conditions(
        game,
        character,
        lambda condition: (
            condition.until_day is not None
            and condition.until_day <= game.calendar.day
            and not is_zero_score_condition(character, condition)
        ),
    )


def _is_scene_condition(condition: Condition) -> bool:
    return condition.rounds is not None or (condition.row.transient and condition.until_day is None)


def _end_local_conditions(game: Game, explorer: Explorer, location: ExplorerLocation | None) -> None:
    host_id = _get_host_id(location)
    if not host_id or host_id != explorer.health.exposure_host_id:
        _remove_conditions(game, explorer, lambda condition: condition.row.local and condition.until_day is None)
        explorer.health.exposure_host_id = ""


def _get_host_id(location: ExplorerLocation | None) -> str:
    return location.host_key[1] if location and location.host_key else ""


def _remove_conditions(game: Game, character: Character, predicate: Callable[[Condition], bool]) -> None:
    for condition in [*filter(predicate, character.conditions)]:
        remove_condition(game, character, condition.id, detail=condition.detail)
