"""The flagship's single location."""

import pytest

from rules.errors import UserError
from rules.ships.fleet import set_flagship
from rules.ships.models import create_default_ship
from tests.support.factories import create_game
from tests.support.voyages import create_voyage_with_event


def test_flagship_cannot_change_during_a_voyage():
    game = create_game()
    other_ship = game.entities.add(create_default_ship().model_copy(update={"id": "", "flagship": False}))
    create_voyage_with_event(game, "derelict")
    with pytest.raises(UserError, match="is in the warp"):
        set_flagship(game, other_ship)
