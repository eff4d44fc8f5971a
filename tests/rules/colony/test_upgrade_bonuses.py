import pytest

from rules.colony.models import SupportUpgrade
from rules.skill_tests import SkillTestRequest, build_target
from tests.support.colonies import create_colony
from tests.support.factories import create_game


@pytest.mark.parametrize(
    ("skill", "tags", "owner", "expected_target"),
    [
        ("Commerce", ["personal lodgings"], "", 50),
        ("Commerce", ["personal lodgings"], "A rival", 40),
        ("Commerce", [], "", 40),
        ("Command", ["personal lodgings"], "", 40),
        ("Command", ["infantry garrison"], "", 40),
    ],
)
def test_named_upgrade_of_dynasty_colony_adds_10_to_its_skills(skill, tags, owner, expected_target):
    game = create_game(explorer_count=1)
    colony = create_colony(game)
    colony.owner, colony.upgrades = owner, [SupportUpgrade(id="1", type="lodgings")]
    assert build_target(game, SkillTestRequest(skill, game.crew[0], 40, tags=tags)).total == expected_target
