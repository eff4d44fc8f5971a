"""The gravity at an explorer's location and the weight of their items (core rulebook, chapter IX)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import singledispatch

from rules.characters.movement import Gravity, LoadLimits, Mobility, compute_load_limits
from rules.characters.tables import SkillSelector
from rules.crew import Explorer
from rules.game import Game
from rules.skill_tests import SkillTestRequest, modifier_provider
from rules.skills import Modifier
from rules.teams import TeamHost, get_locations, list_explorer_hosts
from rules.treasure.models import TreasureItem
from rules.worlds.repository import resolve_ref

ENCUMBERED_MODIFIER = -10
GRAVITIES_BY_ID: dict[str, Gravity] = {"low": "low", "high": "high", "zero": "zero"}
_MOVEMENT_TESTS = SkillSelector(tags=("movement",))


@dataclass(frozen=True, slots=True)
class ExplorerLoad:
    carried_kg: float
    limits: LoadLimits | None  # None if Strength or Toughness is unknown
    mobility: Mobility


@singledispatch
def find_host_gravity(host: TeamHost) -> Gravity | None:
    """Return the gravity that replaces the world's at `host`, or None. A host type may register an implementation."""
    return None


def get_local_gravity(game: Game, explorer_id: str) -> Gravity:
    """Return the gravity of the site, expedition or world of `explorer_id`. It is normal on the ship."""
    if not (location := get_locations(game).get(explorer_id)):
        return "normal"
    if gravity := next(filter(None, map(find_host_gravity, list_explorer_hosts(game, explorer_id))), None):
        return gravity
    world = resolve_ref(game, location.world)
    return GRAVITIES_BY_ID.get(world.place.gravity, "normal") if world else "normal"


def compute_load(game: Game, explorer: Explorer) -> ExplorerLoad:
    """Return the load of the items that `explorer` holds. Implants and worn power armour have no weight."""
    gravity, carried_kg = get_local_gravity(game, explorer.id), 0.0
    armour_strength, implant_bonus, has_poor_bionics = 0, 0, False
    for item in game.entities.find_all(TreasureItem, parent=explorer.id):
        profile = item.get_profile()
        if not (item.is_equipped and (profile.strength or "cybernetic" in profile.tags)):
            carried_kg += (profile.kg or 0) * item.quantity
        else:
            armour_strength = max(armour_strength, profile.strength)
            implant_bonus += profile.combat.get("strength_bonus", 0)
            has_poor_bionics |= "half-movement" in profile.tags
    limits = compute_load_limits(explorer, gravity, armour_strength // 10 + implant_bonus)
    is_encumbered = limits is not None and gravity != "zero" and carried_kg > limits.carry
    mobility = Mobility(gravity=gravity, is_encumbered=is_encumbered, has_poor_bionics=has_poor_bionics)
    return ExplorerLoad(round(carried_kg, 1), limits, mobility)


@modifier_provider
def _iter_load_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    if isinstance(request.character, Explorer) and _MOVEMENT_TESTS.applies_to(request.skill, request.tags):
        yield Modifier("Encumbered", ENCUMBERED_MODIFIER * compute_load(game, request.character).mobility.is_encumbered)
