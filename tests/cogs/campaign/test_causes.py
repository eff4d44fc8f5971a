"""Journal titles, and the cause of each logged change."""

import pytest

from bot.core.controls import Control, StalenessPolicy
from bot.core.journal_titles import FALLBACK_TITLE, load_action_titles, upgrade_title
from bot.db.models import JOURNAL_TABLE
from bot.db.records import EVENTS_ADAPTER
from rules.log_events import ChangeEvent
from tests.support.features import load_registry
from tests.support.fuzzer import InteractionFuzzer
from tests.support.voyages import get_event_rolls


async def load_journal_rows(harness):
    return await harness.bot.repository.fetch_rows(JOURNAL_TABLE.select().order_by(JOURNAL_TABLE.c.number))


@pytest.mark.parametrize("seed", [11, 12])
async def test_random_play_gives_every_entry_a_title_and_every_change_a_cause(harness, seed):
    await harness.create_crew(fate=1)
    setup_row_count = len(await load_journal_rows(harness))
    explorer_names = [explorer.name for explorer in (await harness.load_game()).crew]
    harness.seed_dice(seed)
    await InteractionFuzzer(harness, seed).run_steps(150)
    rows = (await load_journal_rows(harness))[setup_row_count:]
    changes = [
        event for row in rows for event in EVENTS_ADAPTER.validate_json(row.facts) if isinstance(event, ChangeEvent)
    ]
    assert changes
    assert [change for change in changes if not change.cause] == []
    for row in rows:
        assert row.title[0].isupper()
        assert not row.title.startswith(FALLBACK_TITLE), row.facts
        assert not any(name in row.title for name in explorer_names)


def test_every_control_that_acts_has_a_title():
    control_names = {
        control.name
        for control in load_registry().list_declarations(Control)
        if control.staleness_policy is not StalenessPolicy.BROWSE and ".ask_" not in control.name
    }
    assert sorted(control_names - load_action_titles().keys()) == []


@pytest.mark.parametrize(
    ("saved_title", "expected_title"),
    [("/crew set", "Sheet edited"), ("Explorer", "Sheet changed"), ("Warp voyage", "Warp voyage"), ("/x", "/x")],
)
def test_released_titles_are_upgraded_for_display(saved_title, expected_title):
    assert upgrade_title(saved_title) == expected_title


async def test_log_displays_the_explorer_name_without_saving_it(harness):
    await harness.players[0].run_command("crew join", name="Isolde")
    await harness.players[0].run_command("crew set", fate=1)
    assert "Sheet edited (Isolde)" in (await harness.players[0].run_command("campaign log")).text
    assert (await load_journal_rows(harness))[-1].title == "Sheet edited"


async def test_undo_notice_names_a_reroll(harness):
    await harness.create_crew(1)
    harness.script_dice(*get_event_rolls("lost_the_course"), then=1)
    await harness.gm.run_command("warp travel", days=12)
    await harness.gm.press_button("GM")
    await harness.gm.press_button("Re-roll leg")
    await harness.gm.run_command("campaign undo")
    reply = await harness.gm.press_button("Undo")
    expected_text = "The GM has undone “Warp event re-rolled by the GM: Warp voyage”"
    assert any(expected_text in message.text for message in reply.public_messages)
