"""A fight's combatants, joined with their sheets for the duration of one effect or screen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rules.characters.character import Character
from rules.characters.characteristics import find_characteristic
from rules.characters.tables import find_skill_row, get_skill_characteristic
from rules.crew import Explorer
from rules.damage.reporting import ASSUMED_CHARACTERISTIC
from rules.errors import UserError
from rules.fight.models import CombatantState, Fight
from rules.flows import Effect, Effects, Flow
from rules.game import Game
from rules.skill_tests import SkillTestRequest, TargetNumber, build_target, resolve_test
from rules.skills import Modifier, SkillResult
from rules.treasure.models import TreasureItem
from rules.treasure.profiles import ItemProfile

DOWN_CONDITION_IDS = frozenset({"dead", "dying", "unconscious", "barely_alive", "insane", "damned", "in_stasis"})


@dataclass(eq=False)
class Combatant:
    state: CombatantState
    character: Character
    game: Game
    _abilities: dict[tuple[str, str], bool] = field(default_factory=dict)

    @property
    def number(self) -> int:
        return self.state.number

    @property
    def name(self) -> str:
        return self.character.name

    @cached_property
    def explorer(self) -> Explorer | None:
        return self.character if isinstance(self.character, Explorer) else None

    @cached_property
    def equipment(self) -> list[tuple[TreasureItem, ItemProfile]]:
        """The equipped items with their profiles. Only an explorer has any."""
        items = self.game.entities.find_all(TreasureItem, parent=self.explorer.id) if self.explorer else []
        return [(item, item.get_profile()) for item in items if item.is_equipped]

    def find_item(self, tag: str) -> TreasureItem | None:
        """Return an equipped item whose profile has `tag`."""
        return next((item for item, profile in self.equipment if tag in profile.tags), None)

    @property
    def is_npc(self) -> bool:
        """Whether the GM plays this combatant."""
        return not self.explorer or self.explorer.user_id is None

    @property
    def is_active(self) -> bool:
        """Whether it is present, alive and conscious."""
        conditions = self.character.conditions
        return not self.state.exit_reason and not any(condition.id in DOWN_CONDITION_IDS for condition in conditions)

    @property
    def can_act(self) -> bool:
        return not self.state.exit_reason and self.character.can_act

    @property
    def is_helpless(self) -> bool:
        return any(condition.row.helpless for condition in self.character.conditions)

    def has_condition(self, condition_id: str) -> bool:
        return self.character.find_condition(condition_id) is not None

    def has_ability(self, name: str, argument: str = "") -> bool:
        if (name, argument) not in self._abilities:
            self._abilities[name, argument] = self.character.profile.has_ability(name, argument)
        return self._abilities[name, argument]

    def get_score(self, characteristic: str) -> int:
        """Return the score of `characteristic`, an abbreviation. An explorer's unknown score is assumed."""
        score = self.character.get_characteristic(characteristic)
        return score if score is not None else ASSUMED_CHARACTERISTIC if self.explorer else 0

    def get_bonus(self, characteristic: str) -> int:
        return self.get_score(characteristic) // 10 * self.character.profile.get_multiplier(characteristic)

    def get_base_target(self, skill: str) -> int:
        """Return the target number of `skill` before modifiers; 0 for an untrained Advanced skill."""
        if (base_target := self.character.get_base_target(skill)) is not None:
            return base_target
        score, row = self.get_score(get_skill_characteristic(skill) or "WP"), find_skill_row(skill)
        if find_characteristic(skill):
            return score
        training = self.character.profile.get_training(skill)
        return score + training if training is not None else score // 2 if row and row.basic else 0

    def get_distance(self, other: Combatant) -> int:
        return abs(self.state.position - other.state.position)

    def use_once_per_round(self, ability: str) -> bool:
        """Mark the talent `ability` as used, and return whether it was available."""
        if is_available := self.has_ability(ability) and ability not in self.state.used_this_round:
            self.state.used_this_round.append(ability)
        return is_available


class FightContext:
    """`combatants` omits explorers who have left the crew."""

    def __init__(self, game: Game, fight: Fight) -> None:
        self.game, self.fight = game, fight
        self.weapon_cache: dict[int, list[Any]] = {}  # by combatant number, for `rules.fight.weapons`
        explorers = {explorer.id: explorer for explorer in game.entities.list_preloaded(Explorer)}
        self.combatants = {
            state.number: Combatant(state, character, game)
            for state in fight.combatants
            if (character := state.character or explorers.get(state.explorer))
        }

    @property
    def actor(self) -> Combatant | None:
        return self.combatants.get(self.fight.turn.actor)

    def require_combatant(self, number: int) -> Combatant:
        if number not in self.combatants:
            raise UserError("That combatant is no longer in the fight.")
        return self.combatants[number]

    def sort_by_initiative(self, numbers: Iterable[int]) -> list[int]:
        """Return the present combatants among `numbers` in acting order. Agility breaks ties, and groups stay whole."""

        def get_sort_key(number: int) -> tuple[int, int, int, int]:
            state, profile = self.combatants[number].state, self.combatants[number].character.profile
            return -state.initiative, -profile.characteristics.get("Ag", 0), state.group, number

        return sorted((number for number in numbers if number in self.combatants), key=get_sort_key)

    def list_active(self) -> list[Combatant]:
        return [combatant for combatant in self.combatants.values() if combatant.is_active]

    def list_opponents(self, combatant: Combatant) -> list[Combatant]:
        """Return the active opponents of `combatant`: those in melee with it first, then by distance."""
        opponents = (other for other in self.list_active() if other.state.side != combatant.state.side)
        return sorted(
            opponents,
            key=lambda other: (other.number not in combatant.state.engaged_with, combatant.get_distance(other)),
        )

    def list_allies(self, combatant: Combatant) -> list[Combatant]:
        """Return the other active combatants on the side of `combatant`."""
        side = combatant.state.side
        return [other for other in self.list_active() if other.state.side == side and other is not combatant]

    def list_engaged(self, combatant: Combatant) -> list[Combatant]:
        others = filter(None, map(self.combatants.get, combatant.state.engaged_with))
        return [other for other in others if other.is_active]

    def find_holder(self, combatant: Combatant) -> Combatant | None:
        """Return the opponent that controls `combatant` in a grapple."""
        return next((other for other in self.list_engaged(combatant) if other.state.holding == combatant.number), None)

    def is_grappling(self, combatant: Combatant) -> bool:
        return bool(combatant.state.holding or self.find_holder(combatant))

    def find_target(self, combatant: Combatant) -> Combatant | None:
        """Return the selected target of `combatant` if it is still valid, or else its nearest opponent."""
        target = self.combatants.get(combatant.state.target)
        if target and (
            target.is_active or (target.state.side == combatant.state.side and not target.state.exit_reason)
        ):
            return target
        return next(iter(self.list_opponents(combatant)), None)

    def log_note(self, combatant: Combatant, text: str, *, secret: bool = False) -> None:
        """Log `text` about `combatant`. An explorer is referred to by id, so that erasure covers the log."""
        if combatant.explorer:
            self.game.log_note(text, explorer_id=combatant.explorer.id, secret=secret)
        else:
            self.game.log_note(f"{combatant.name}: {text}", secret=secret)

    def log_interaction(self, actor: Combatant, target: Combatant, label: str, result: str) -> None:
        """Log that `actor` used `label` on `target`, without an explorer's name in the text."""
        if target.explorer:
            self.log_note(target, f"{label} from {'an ally' if actor.explorer else actor.name}: {result}")
        else:
            self.log_note(actor, f"{label} on {target.name}: {result}")

    def build_request(
        self, combatant: Combatant, skill: str, modifiers: Iterable[Modifier] = (), tags: Sequence[str] = ()
    ) -> SkillTestRequest:
        """Return the request for a test in this fight. It is secret unless `combatant` is an explorer."""
        all_modifiers = [*modifiers, *self.list_aura_modifiers(combatant, skill, tags)]
        is_assumed = combatant.character.get_base_target(skill) is None
        return SkillTestRequest(
            skill,
            combatant.character,
            combatant.get_base_target(skill) if is_assumed else None,
            all_modifiers,
            ("combat", *tags),
            secret=not combatant.explorer,
            reason="assumed score" * is_assumed,
        )

    def build_target(self, request: SkillTestRequest) -> TargetNumber:
        return build_target(self.game, request) or TargetNumber(0, ())

    def roll_test(
        self, combatant: Combatant, skill: str, modifiers: Iterable[Modifier] = (), tags: Sequence[str] = ()
    ) -> SkillResult:
        return resolve_test(self.game, self.build_request(combatant, skill, modifiers, tags))

    def roll_steadiness(self, combatant: Combatant, modifier: Modifier, tags: Sequence[str]) -> SkillResult:
        """Roll Willpower against Fear or Pinning. An NPC also gets the talents of the allies who lead it."""
        allies = self.list_allies(combatant) if combatant.is_npc else []
        if any(ally.has_ability("Into the Jaws of Hell") for ally in allies):
            return SkillResult("Willpower", 0, None, passed=True, degrees=0)
        result = self.roll_test(combatant, "Willpower", [modifier], tags)
        if not result.passed and any(ally.has_ability("Iron Discipline") for ally in allies):
            return self.roll_test(combatant, "Willpower", [modifier], tags)
        return result

    def roll_opposed(
        self, actor: Combatant, target: Combatant, skill: str, bonus: int = 0, tags: Sequence[str] = ()
    ) -> tuple[SkillResult, SkillResult]:
        """Roll `skill` for both, with `bonus` for `actor` and `tags` for `target`, who resists."""
        requests = (
            self.build_request(actor, skill, [Modifier("Momentum", bonus)]),
            self.build_request(target, skill, tags=tags),
        )
        result, opposing_result = (resolve_test(self.game, replace(request, is_opposed=True)) for request in requests)
        return result, opposing_result

    def list_aura_modifiers(self, combatant: Combatant, skill: str, tags: Sequence[str]) -> list[Modifier]:
        """Return the Willpower modifiers that depend on who stands near `combatant`."""
        if skill != "Willpower":
            return []
        modifiers = []
        if combatant.has_ability("Mob Rule") and {"fear", "pinning"} & set(tags):
            mob = (ally for ally in self.list_allies(combatant) if ally.has_ability("Mob Rule"))
            modifiers.append(Modifier("Mob Rule", 10 * sum(combatant.get_distance(ally) <= 10 for ally in mob)))
        if not combatant.has_ability("Pure Faith") and any(
            opponent.has_ability("Daemonic Presence") and combatant.get_distance(opponent) <= 20
            for opponent in self.list_opponents(combatant)
        ):
            modifiers.append(Modifier("Daemonic Presence", -10))
        return modifiers


class FightEffect(Effect):
    """Base class for an effect that does nothing outside an ongoing fight."""

    def apply(self, game: Game, flow: Flow) -> Effects:
        if isinstance(flow, Fight) and not flow.outcome:
            return self.apply_in_fight(FightContext(game, flow))
        return []

    def apply_in_fight(self, ctx: FightContext) -> Effects:
        raise NotImplementedError
