STEP_PATTERN = "campaign.books|campaign.(enable|disable)_book"


async def set_up(harness):
    """The GM has enabled one supplement."""
    await harness.gm.run_command("campaign books")
    await harness.gm.press_button("Switch on")
