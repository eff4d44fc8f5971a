"""A revealed Bestiary plant, whose type and profile are secret."""

from rules.books import Book
from rules.worlds.models import LoneCreature

STEP_PATTERN = r"explore\.(browse|post)"
SECRETS_BY_KIND = {"creature": {"the profile of a Bestiary plant": "zqspores"}}


def _enable_bestiary(game):
    game.campaign.books = [*game.campaign.books, Book.KORONUS_BESTIARY]


def _add_secret_trait(game):
    [plant] = (lone.creature for lone in game.entities.find_all(LoneCreature) if lone.creature.name == "Gallowvine")
    plant.profile.traits.append("Zqspores")


async def set_up(harness):
    await harness.edit_game(_enable_bestiary)
    await harness.gm.run_command("explore creature", name="Gallowvine", archetype="large-flora", seed="1")
    await harness.edit_game(_add_secret_trait)
    await harness.gm.run_command("explore reveal", name="Gallowvine")
    await harness.gm.run_command("explore show", name="Gallowvine")
