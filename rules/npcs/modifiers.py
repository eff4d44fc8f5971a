"""The modifiers of the dynasty's standings to a social test whose tags name a revealed NPC or faction."""

from collections.abc import Iterator

from rules.characters.tables import SkillSelector, has_any_tag
from rules.game import Game
from rules.npcs.models import STANDING_LABELS, STANDING_MODIFIERS, Npc
from rules.ships.models import get_flagship
from rules.ships.stats import ShipTrait
from rules.skill_tests import SkillTestRequest, modifier_provider
from rules.skills import Modifier

_FELLOWSHIP_TESTS = SkillSelector(characteristics=("Fel",))
_SOCIAL_TESTS = SkillSelector(characteristics=("Fel",), tags=("interaction",))


def list_npcs_with_modifiers(game: Game) -> list[Npc]:
    return game.entities.find_all(Npc, open=True, public=True)


@modifier_provider
def _iter_standing_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    character = request.character
    if not (character and request.explorer_id and request.tags and _SOCIAL_TESTS.applies_to(request.skill)):
        return
    for npc in list_npcs_with_modifiers(game):
        for standing in npc.standings if has_any_tag(request.tags, npc.name.split(",")[:1]) else ():
            label, value = STANDING_LABELS[standing.type], STANDING_MODIFIERS.get(standing.type, 0)
            if standing.type in {"offended", "pleased"}:
                yield Modifier("Turbulent Past", value * get_flagship(game).has_trait(ShipTrait.FEUDING))
            # A talent on the sheet already counts, and the same talent does not count twice.
            elif _FELLOWSHIP_TESTS.applies_to(request.skill) and not character.profile.has_ability(label, npc.name):
                yield Modifier(f"the dynasty's {label}", value)
