"""The Export buttons of a system and its worlds."""

STEP_PATTERN = r"campaign\.handout|explore\.show$"


async def set_up(harness):
    await harness.gm.run_command("explore show", name="Aurelia")
    await harness.gm.press_button("Post to channel")
