STEP_PATTERN = r"health\.|crew.(heal|rest|sheet|harm|fear|condition)$"


async def set_up(harness):
    """Every explorer is hurt and tired, and has a Fate Point."""

    def hurt_crew(game):
        for explorer in game.crew:
            explorer.wounds, explorer.fatigue, explorer.fate = 2, 1, 1
            explorer.profile.talents += ["Meditation", "Pure Faith"]

    await harness.edit_game(hurt_crew)
