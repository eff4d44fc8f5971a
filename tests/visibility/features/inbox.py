from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption, SkillCheck
from tests.support.scheduling import SchedulerClock, build_checks, start_wait

STEP_PATTERN = "crew.(inbox|away)|inbox|decision.roll_remaining|campaign.log"
SECRETS_BY_KIND = {"scene": {"a secret decision that has been reminded of": "zqawaited"}}


async def set_up(harness):
    """Reminders and a deadline have fired, public and secret decisions are pending, and the Captain is away."""
    clock = SchedulerClock(harness)
    await harness.gm.run_command("campaign settings", deadline_hours=48)

    def build_secret_effects(game):
        options = [ChoiceOption(label="Zqawaited")]
        secret_choice = Choice(prompt="Zqawaited", secret=True, by=Role.GM, only=[game.captain.id], options=options)
        return [*build_checks(0)(game), secret_choice]

    await start_wait(harness, build_secret_effects, "An omen")
    texts = [text for _ in range(3) for text in await clock.advance_hours(24)]
    assert any("The deadline has passed" in text for text in texts)
    assert "The GM must decide" in texts[-1]
    await harness.gm.press_button("GM", await start_wait(harness, build_checks(0), "A gap"))
    check = SkillCheck(prompt="Look out", skills=["Awareness"])
    await harness.edit_game(lambda game: run_scene(game, "A noise", check))
    await harness.players[0].run_command("crew away", player=harness.players[1])
    await harness.gm.run_command("campaign settings", deadline_hours=0)
    await harness.gm.run_command("crew inbox")
