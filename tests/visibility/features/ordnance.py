from rules.battle.craft import LaunchCraft, WingOrder
from rules.battle.geometry import Pose
from rules.battle.torpedoes import LaunchTorpedoes
from tests.support.battles import DuelFixture

STEP_PATTERN = (
    "battle.(gm|ship|ask_ordnance|launch_torpedoes|launch_craft|redirect_wing|fire_nova|ask_marker|edit_marker"
    "|reload|end_infection)$"
)
SECRETS_BY_KIND = {"ship": {"an unscanned enemy's launcher": "zqtubes"}}


async def set_up(harness):
    """The flagship is acting with every kind of launcher, and both sides have ordnance in flight."""

    def start_battle(game):
        duel = DuelFixture(game=game)
        duel.enemy.unit.pose = Pose(30, 0, 6)
        tubes = duel.add_launcher("voss_tubes", duel.enemy)
        tubes.own_name = "Zqtubes"
        duel.start_turn(duel.enemy)
        dice = game.dice
        duel.run_order(LaunchTorpedoes(tubes=tubes.number))
        for component_id in ("voss_tubes", "jovian_bay", "mars_nova"):
            duel.add_launcher(component_id)
        duel.start_turn(duel.player)
        duel.run_order(LaunchCraft(counts={"fighter": 1}, order=WingOrder(mission="patrol")))
        duel.start_turn(duel.player)
        duel.enemy.unit.is_infected, game.dice = True, dice

    await harness.edit_game(start_battle)
    await harness.gm.run_command("battle show")
