from rules.books import Book
from rules.ships.components import Component
from rules.ships.models import get_flagship

STEP_PATTERN = (
    "shipyard.(show|outfit|mode|use|restock|rearm|unload|consider_more|consider_grade)"
    "|shipyard.draft.(more_hulls|ask_grade|grade)"
)


async def set_up(harness):
    """Every book is enabled, and the flagship has a launcher and a component with modes."""

    def add_components(game):
        game.campaign.books = list(Book)
        for component_id in ("voss_tubes", "flak_turrets", "chameleon_hull"):
            get_flagship(game).add_component(Component(base=component_id))
        get_flagship(game).add_component(Component(base="minelayer", spent_charges=1))
        for stock in get_flagship(game).launchers[0].torpedoes:
            stock.count = 1

    await harness.edit_game(add_components)
    gm = harness.gm
    await gm.run_command("shipyard refit")
    await gm.select_option("Facilities")
    await gm.run_command("shipyard refit")
    await gm.select_option("Augur array")
    await gm.select_option("Deep Void")
    await gm.run_command("shipyard new", ship_points=60)
    await gm.run_command("shipyard new", ship_points=60)
    await gm.select_option("Sword-class")
    await gm.press_button("Complete for me")
    await gm.select_option("7. Crew")
    await gm.select_option("Crack crew")
