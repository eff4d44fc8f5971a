"""A posted Navigator's passage, waiting for stage 4. The variant campaign has other secret results."""

from tests.support.passages import play_preparation, post_navigator, start_passage

STEP_PATTERN = r"warp\.(status|chronicle|(ask_)?(targets|passage|overrule))|sector\.map$|campaign\.export$"
SECRETS_BY_KIND = {"voyage": {"the log of a passage's secret rolls": "zqtrueduration"}}


def _start_passage(game):
    navigator = post_navigator(game, game.captain)
    voyage = start_passage(game, 12)
    play_preparation(game, voyage)
    game.log_note("Zqtrueduration", secret=True)
    voyage.recent.append(game.events[-1])
    navigator.set_target("Perception", 0)


async def set_up(harness):
    await harness.edit_game(_start_passage)
    await harness.gm.run_command("warp status")
    await harness.gm.press_button("GM")
