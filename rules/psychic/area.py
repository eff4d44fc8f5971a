"""The characters whom a psychic power can affect: the combatants of a fight, or the explorers at one location."""

from collections.abc import Sequence
from dataclasses import replace

from rules.characters.character import Character
from rules.crew import BystanderOverride, Explorer, Role
from rules.damage.conditions import is_dead_or_dying
from rules.damage.hits import apply_damage
from rules.damage.models import Hit
from rules.damage.reporting import ASSUMED_CHARACTERISTIC
from rules.entity import SavedModel
from rules.fight.context import Combatant, FightContext
from rules.fight.hits import apply_hit
from rules.fight.models import Fight
from rules.flows import Flow
from rules.game import Game
from rules.references import WeakExplorerId
from rules.skill_tests import SkillTestRequest
from rules.skills import Modifier
from rules.teams import list_explorers_with

_ABSENT_CONDITION_IDS = ("lost_in_warp", "out_of_time")


class CharacterReference(SavedModel):
    """An explorer by id, or a foe by its number in the fight."""

    explorer: WeakExplorerId = ""
    combatant: int = 0


def is_present(character: Character) -> bool:
    return not (is_dead_or_dying(character) or any(map(character.find_condition, _ABSENT_CONDITION_IDS)))


def list_bystanders(game: Game, psyker: Explorer) -> list[Explorer]:
    """Return the other explorers near `psyker` outside a fight: the GM's choice for today, or those at one location."""
    if (override := psyker.bystander_override) and override.day == game.calendar.day:
        nearby = [explorer for explorer in game.crew if explorer.id in override.explorer_ids]
    else:
        nearby = list_explorers_with(game, psyker)
    return [explorer for explorer in nearby if explorer is not psyker and is_present(explorer)]


def set_bystanders(game: Game, psyker: Explorer, explorer_ids: Sequence[str]) -> None:
    """Record who is near `psyker` until the calendar moves. Requires the GM role."""
    game.require_role(Role.GM)
    crew_ids = [explorer.id for explorer in game.crew if explorer.id in explorer_ids and explorer is not psyker]
    psyker.bystander_override = BystanderOverride(day=game.calendar.day, explorer_ids=crew_ids)
    game.log_note(f"Explorers nearby for the rest of the day: {len(crew_ids)}", explorer_id=psyker.id)


class Area:
    """The scene of a power. `fight_ctx` is None unless `flow` is an ongoing fight."""

    def __init__(self, game: Game, flow: Flow | None = None) -> None:
        self.game = game
        self.fight_ctx = FightContext(game, flow) if isinstance(flow, Fight) and not flow.outcome else None

    def find_combatant(self, character: Character) -> Combatant | None:
        combatants = self.fight_ctx.combatants.values() if self.fight_ctx else ()
        return next((combatant for combatant in combatants if combatant.character is character), None)

    def build_reference(self, character: Character) -> CharacterReference:
        if isinstance(character, Explorer):
            return CharacterReference(explorer=character.id)
        combatant = self.find_combatant(character)
        return CharacterReference(combatant=combatant.number if combatant else 0)

    def find_character(self, reference: CharacterReference | None) -> Character | None:
        if reference and reference.explorer:
            return next((explorer for explorer in self.game.crew if explorer.id == reference.explorer), None)
        combatant = self.fight_ctx.combatants.get(reference.combatant) if self.fight_ctx and reference else None
        return combatant.character if combatant else None

    def find_local_explorer(self, character: Character) -> Explorer | None:
        """Return an explorer whose location is that of `character`."""
        combatants = self.fight_ctx.combatants.values() if self.fight_ctx else ()
        explorers = (combatant.explorer for combatant in combatants if combatant.explorer)
        return character if isinstance(character, Explorer) else next(explorers, None)

    def list_others(self, psyker: Character, radius: int = 0, *, only_opponents: bool = False) -> list[Character]:
        """Return the characters within `radius` metres of `psyker`. Only a fight has distances; 0 is no limit."""
        if not (self.fight_ctx and (centre := self.find_combatant(psyker))):
            return [*list_bystanders(self.game, psyker)] if isinstance(psyker, Explorer) and not only_opponents else []
        return [
            other.character
            for other in self.fight_ctx.combatants.values()
            if other is not centre
            and not other.state.exit_reason
            and is_present(other.character)
            and (not radius or centre.get_distance(other) <= radius)
            and not (only_opponents and other.state.side == centre.state.side)
        ]

    def build_request(
        self, character: Character, skill: str, modifiers: Sequence[Modifier] = (), tags: Sequence[str] = ()
    ) -> SkillTestRequest:
        """Return the request for a test by `character`. An unknown score is assumed, and logged as assumed."""
        if self.fight_ctx and (combatant := self.find_combatant(character)):
            return self.fight_ctx.build_request(combatant, skill, modifiers, tags)
        if character.get_base_target(skill) is not None:
            return SkillTestRequest(skill, character, None, modifiers, tags)
        reason = f"{ASSUMED_CHARACTERISTIC} assumed"
        return SkillTestRequest(skill, character, ASSUMED_CHARACTERISTIC, modifiers, tags, reason=reason)

    def apply_hit(self, victim: Character, hit: Hit, attacker: Character | None = None) -> None:
        if self.fight_ctx and (combatant := self.find_combatant(victim)):
            apply_hit(self.fight_ctx, combatant, hit, self.find_combatant(attacker) if attacker else None)
        else:
            apply_damage(self.game, victim, replace(hit, in_fight=False))

    def can_offer_fate(self, character: Character) -> bool:
        """Return whether a test by `character` waits for a player, who could spend a Fate Point on it."""
        combatant = self.find_combatant(character)
        has_fate = isinstance(character, Explorer) and character.user_id is not None and character.fate > 0
        return has_fate and (combatant is None or combatant.state.offers_fate)
