STEP_PATTERN = "dice.gm_roll|campaign.(log|entry)"
SECRETS_BY_KIND = {"campaign": {"a roll for the GM": "zqblindroll"}}


async def set_up(harness):
    """A player has rolled for the GM."""
    await harness.players[1].run_command("roll", dice="1d100 # Zqblindroll", to_gm=True)
