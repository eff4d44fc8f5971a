"""Error handling in the action executor."""

import pytest

from bot.core import screens
from rules.ships.models import get_flagship
from rules.warp.models import Voyage
from rules.warp.voyage_effects import SetWatchedByDaemon
from tests.support.voyages import CLEAR_SAILING_ROLL, get_event_rolls


def raise_internal_error(*_):
    raise ZeroDivisionError("a secret detail")


@pytest.mark.errors
@pytest.mark.parametrize("failing_layer", ["rule", "screen"])
async def test_exception_during_action_saves_nothing(harness, monkeypatch, caplog, failing_layer):
    await harness.create_crew(1)
    if failing_layer == "rule":
        monkeypatch.setattr(SetWatchedByDaemon, "apply_to_voyage", raise_internal_error)
    else:
        monkeypatch.setattr(screens.PublicScreenDeclaration, "__call__", raise_internal_error)
    harness.script_dice(
        *get_event_rolls("daemonic_assault"), 1, *get_event_rolls("daemonic_attention"), CLEAR_SAILING_ROLL
    )
    reply = await harness.gm.run_command("warp travel", days=12)
    assert reply.is_private
    assert "nothing was changed" in reply.text
    assert "secret detail" not in reply.text
    assert reply.text.split()[-1] in caplog.text
    game = await harness.load_game()
    assert (game.entities.find_all(Voyage), game.calendar.day, get_flagship(game).hull_integrity) == ([], 0, 35)
