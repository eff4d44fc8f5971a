"""The fight with an encounter's enemies."""

from collections.abc import Iterator

from rules.expeditions.fight_groups import convert_enemy_group
from rules.expeditions.models import Encounter, require_encounter
from rules.fight.models import MAX_COMBATANTS
from rules.fight.setup import StartFight
from rules.flows import Effect, Flow
from rules.game import Game


def can_start_fight(encounter: Encounter) -> bool:
    return encounter.posted and bool(encounter.forces) and not encounter.has_started_fight


class FightEnemies(Effect):
    """Effect that starts a fight between the team and every enemy group. Hidden groups stay hidden."""

    do: str = "expedition.fight"

    def apply(self, game: Game, flow: Flow) -> Iterator[Effect]:
        encounter = require_encounter(flow)
        encounter.has_started_fight = True
        groups, free_slot_count = [], MAX_COMBATANTS - len(game.crew)
        for group in map(convert_enemy_group, encounter.forces):
            group.count = min(group.count, free_slot_count)
            free_slot_count -= group.count
            groups += [group] * bool(group.count)
        yield StartFight(
            name=encounter.name,
            foes=groups,
            who=encounter.team,
            fear_rating_faced=encounter.faced,
            victory=[_ClearEnemies()],
        )


class _ClearEnemies(Effect):
    do: str = "expedition.clear_enemies"

    def apply(self, game: Game, flow: Flow) -> None:
        encounter = require_encounter(flow)
        encounter.forces, encounter.has_started_fight = [], False
