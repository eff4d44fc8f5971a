STEP_PATTERN = "shipyard.(import|paste|reread|clarify|save_import)"
SECRETS_BY_KIND = {"yard": {"an unsaved ship list": "zqpaperpart"}}


async def set_up(harness):
    """The GM is previewing a list with one ambiguous entry and one unknown entry."""
    modal = await harness.gm.run_command("shipyard import")
    await harness.gm.submit_modal(modal, text="Sword\nStrelov\nZqpaperpart")
