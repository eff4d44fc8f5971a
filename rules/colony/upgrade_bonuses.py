"""The bonus of a Support Upgrade to a test whose tags name it. The player decides that the occasion fits."""

from collections.abc import Iterator

from rules.characters.tables import has_any_tag
from rules.colony import tables
from rules.colony.models import Colony
from rules.game import Game
from rules.skill_tests import SkillTestRequest, modifier_provider
from rules.skills import Modifier

UPGRADE_TEST_BONUS = 10


def list_upgrade_tags() -> list[str]:
    return [row.name for row in tables.load_colony_tables().upgrades.rows if row.aids]


@modifier_provider
def _iter_upgrade_modifiers(game: Game, request: SkillTestRequest) -> Iterator[Modifier]:
    for row in tables.load_colony_tables().upgrades.rows if request.explorer_id and request.tags else ():
        if row.aids and row.aids.applies_to(request.skill) and has_any_tag(request.tags, [row.name]):
            colonies = (colony for colony in game.entities.find_all(Colony) if colony.size and not colony.owner)
            upgrades = (upgrade for colony in colonies for upgrade in colony.upgrades if not upgrade.endeavour)
            yield Modifier(row.name, UPGRADE_TEST_BONUS * any(upgrade.type == row.id for upgrade in upgrades))
