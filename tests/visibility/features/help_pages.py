STEP_PATTERN = "help"


async def set_up(harness):
    """A search has listed several commands."""
    await harness.gm.run_command("help", search="voyage")
