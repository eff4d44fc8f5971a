"""Calculation of the enemy groups that a hazard adds to an encounter."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from math import ceil

from rules.crew import DEFAULT_CREW_SIZE
from rules.expeditions.environment import ExpeditionEnvironment
from rules.expeditions.models import Encounter, EnemyGroup, ExpeditionSetting
from rules.expeditions.tables import NATIVE_FOE_ID, FoeGroupSpec
from rules.game import Game
from rules.worlds.models import Creature
from rules.worlds.species import roll_predator

KROOT_FOE_ID = "kroot-mercenary"


def add_enemy_groups(game: Game, encounter: Encounter, foe_groups: Iterable[FoeGroupSpec]) -> list[EnemyGroup]:
    """Add and return the enemy groups for `foe_groups`.

    They replace existing groups of the same foe, so a repeated hazard does not accumulate enemies.
    """
    team_size = len(encounter.team) or DEFAULT_CREW_SIZE
    new_groups = [
        enemy_group
        for foe_group in foe_groups
        for enemy_group in _roll_enemy_groups(game, foe_group, team_size)
        if enemy_group.count
    ]
    for enemy_group in new_groups:
        if enemy_group.foe == NATIVE_FOE_ID:
            enemy_group.creature = deepcopy(_choose_native_creature(game, encounter.get_setting(game)))
        elif enemy_group.foe == KROOT_FOE_ID:
            enemy_group.foe = _get_kroot_foe_id(game, encounter.get_setting(game))
    encounter.forces = [
        *(
            old_group
            for old_group in encounter.forces
            if all(old_group.foe != new_group.foe for new_group in new_groups)
        ),
        *new_groups,
    ]
    return new_groups


def _roll_enemy_groups(game: Game, foe_group: FoeGroupSpec, team_size: int) -> Iterator[EnemyGroup]:
    total = (
        foe_group.each * team_size
        + (ceil(team_size / foe_group.every) if foe_group.every else 0)
        + game.dice.roll_total(foe_group.count)
    )
    elite_count = total // foe_group.one_in if foe_group.one_in else 0
    absent_count = total // 2 if foe_group.half_away else 0
    hidden = foe_group.hidden or (foe_group.optional and not game.dice.roll_optional_rule())
    yield EnemyGroup(foe=foe_group.foe, count=total - elite_count - absent_count, hidden=hidden)
    yield EnemyGroup(foe=foe_group.elite, count=elite_count, hidden=hidden)
    yield EnemyGroup(foe=foe_group.foe, count=absent_count, hidden=True)


def _get_kroot_foe_id(game: Game, setting: ExpeditionSetting) -> str:
    """Return the foe id of the Kroot in `setting`, which depends on their devolution (page 45)."""
    world = ExpeditionEnvironment.from_setting(game, setting).world
    inhabitants = world.place.inhabitants if world else None
    return f"kroot-{inhabitants.devolution}" if inhabitants and inhabitants.devolution else KROOT_FOE_ID


def _choose_native_creature(game: Game, setting: ExpeditionSetting) -> Creature:
    environment = ExpeditionEnvironment.from_setting(game, setting)
    if predator := environment.choose_predator(game.dice):
        return predator
    world = environment.world.place if environment.world else None
    setting.native = setting.native or roll_predator(
        game.dice, game.campaign.enabled_books, world, environment.territory
    )
    return setting.native
