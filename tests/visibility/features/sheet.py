"""A full sheet with XP to spend, a second character, an NPC officer and a station."""

from rules.campaign.creation import activate_explorer, create_explorer
from rules.characters.profile import Profile
from rules.stations import Station, post_officer

STEP_PATTERN = "crew.(sheet|section|ask_edit|edit|advance|ask_buy|buy|xp|switch|post)"


async def set_up(harness):
    await harness.edit_game(_fill_crew)


def _fill_crew(game):
    captain = game.captain
    captain.career, captain.xp_total, captain.xp_spent = "Rogue Trader", 5_000, 4_500
    captain.profile = Profile(characteristics={"WS": 38}, skills=["Dodge"], talents=["Jaded"])
    create_explorer(game, captain.user_id, "Understudy")
    activate_explorer(game, captain)
    post_officer(game, Station.HELM, create_explorer(game, None, "Bosun"))
