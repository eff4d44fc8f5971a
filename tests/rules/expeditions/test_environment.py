import pytest

from rules.expeditions import services
from rules.expeditions.environment import ExpeditionEnvironment
from rules.worlds.models import Territory
from tests.support.expeditions import create_world
from tests.support.factories import create_game


@pytest.mark.parametrize(("former", "expected"), [("mountain", [10]), ("forest", [])])
def test_wasteland_keeps_the_navigation_bonus_of_a_former_mountain_range(former, expected):
    game = create_game()
    world = create_world(game, territories=[Territory(name="The Scar", terrain="wasteland", former=former)])
    environment = ExpeditionEnvironment.from_setting(game, services.build_setting(game, world))
    assert [modifier.value for modifier in environment.list_skill_modifiers("Navigation (Surface)")] == expected
