"""`/campaign status`: the flagship's location and problems."""

import pytest

from rules.ships.components import ComponentCondition
from rules.ships.models import get_flagship
from rules.worlds.surroundings import enter_warp


async def test_status_shows_a_seized_ship_and_its_location(harness):
    assert "⚠️" not in (await harness.gm.run_command("campaign status")).text
    await harness.edit_game(enter_warp)
    await harness.edit_game(lambda game: setattr(get_flagship(game), "fate", "seized"))
    text = (await harness.players[0].run_command("campaign status")).text
    assert "In the warp" in text
    assert "In the hands of mutineers" in text


@pytest.mark.parametrize("condition", ComponentCondition)
async def test_status_names_three_components_in_each_condition(harness, condition):
    def apply_condition(game):
        components = get_flagship(game).components[:5]
        for component in components:
            component.conditions = [condition]
        return [component.name for component in components]

    await harness.create_crew(1)
    names = await harness.edit_game(apply_condition)
    text = (await harness.players[0].run_command("campaign status")).text
    assert f"{condition.capitalize()}: {', '.join(names[:3])} and 2 more" in text
