STEP_PATTERN = r"crew.import.*"
SECRETS_BY_KIND = {"sheet_draft": {"a GM's preview": "zqdraftedofficer"}, "sheet_baseline": {}}


async def set_up(harness):
    """The GM has two previews open, one of them with a question, and a player has one."""
    await harness.gm.run_command("crew import", text="Zqdraftedofficer WS 30 Wounds: 9/12")
    await harness.gm.run_command("crew import", text="Bosun WS 30", npc=True)
    await harness.players[0].run_command("crew import", text="Ilse WS 30")
