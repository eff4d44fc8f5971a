"""The shared controls that resolve the decisions of every flow."""

import pytest

from bot.decisions.arguments import DecisionArgument, ForcedResultArgument, GroupChoiceArgument
from rules.campaign.engine import run_scene
from rules.crew import Role
from rules.decisions import Choice, ChoiceOption, ConcurrentDecisions, SkillCheck
from rules.effects import ChangeHarmTrack, ChangeProfitFactor
from rules.flows import Effect
from rules.log_events import HeadlineEvent


class LogHeadline(Effect):
    do: str = "test.announce"

    title: str

    def apply(self, game, flow):
        game.log_events(HeadlineEvent(title=self.title))


def build_repair_check(**extra_fields):
    outcomes = {"passed": [ChangeProfitFactor(gain=1)], "failed": [ChangeProfitFactor(lose=1)]}
    return SkillCheck(prompt="Mend the field", skills=["Tech-Use"], difficulty=-10, **outcomes, **extra_fields)


async def start_scene(harness, build_effects):
    """Run `build_effects(game)` in a new scene, post the scene, and return its public message."""
    await harness.edit_game(lambda game: run_scene(game, "Trouble", *build_effects(game)))
    await harness.gm.run_command("campaign status")
    return (await harness.gm.select_option("Trouble")).public_messages[-1]


@pytest.mark.parametrize(
    ("argument", "encoded"),
    [
        (DecisionArgument(7), "7"),
        (DecisionArgument(7, 0), "7.0"),
        (GroupChoiceArgument(7, 2), "7.2"),
        (ForcedResultArgument(7, passed=True), "7.1"),
        (ForcedResultArgument(7, passed=False), "7.0"),
    ],
)
def test_arguments_keep_their_released_encoding(argument, encoded):
    assert (str(argument), type(argument).from_string(encoded)) == (encoded, argument)


async def test_target_number_is_requested_once_even_across_restart(harness):
    await harness.create_crew(1)
    await start_scene(harness, lambda _: [build_repair_check(), build_repair_check()])
    player = harness.players[0]
    harness.script_dice(35, 36)
    modal_reply = await player.press_button("Tech-Use -10")
    await harness.restart_bot()
    assert "Tech-Use 35, rolled 35 → Pass" in (await player.submit_modal(modal_reply, target=45)).text
    assert "Tech-Use 35, rolled 36 → Fail" in (await player.press_button("Tech-Use -10")).text
    assert await harness.load_profit_factor() == 40


async def test_non_member_gets_private_permission_error(harness):
    await harness.create_crew(1)
    await start_scene(harness, lambda _: [build_repair_check()])
    for label, reason in ("Tech-Use", "/crew join"), ("GM", "Only a GM"):
        reply = await harness.bystander.press_button(label)
        assert reply.is_private
        assert reason in reply.text


async def test_manually_rolled_failure_waits_for_fate_point_decision(harness):
    await harness.create_crew(2, fate=1)
    await start_scene(harness, lambda _: [build_repair_check()])
    taker, other_player = harness.players[:2]
    await taker.submit_modal(await taker.press_button("Adjust…"), target=45, modifier="+20", d100="00")
    assert await harness.load_profit_factor() == 40
    assert "Only Rogue Trader or a GM" in (await other_player.press_button("Accept")).text
    harness.script_dice(55)
    await taker.press_button("Spend Fate Point")
    assert await harness.load_profit_factor() == 41


@pytest.mark.parametrize(("d100", "expected_profit_factor"), [(20, 41), (21, 39)])
async def test_crew_roll_uses_crew_rating(harness, d100, expected_profit_factor):
    await harness.create_crew(1)
    await start_scene(harness, lambda _: [build_repair_check(aboard=True)])
    harness.script_dice(d100)
    await harness.players[0].press_button("Crew rolls (30)")
    assert await harness.load_profit_factor() == expected_profit_factor


async def test_private_gm_ruling_updates_live_message(harness):
    await harness.create_crew(1)
    scene_message = await start_scene(harness, lambda _: [build_repair_check(), LogHeadline(title="All quiet")])
    await harness.gm.press_button("GM")
    reply = await harness.gm.press_button("Rule a pass")
    assert [snapshot.message.id == scene_message.message.id for snapshot in reply.public_messages] == [True, False]
    assert not reply.public_messages[0].controls
    assert reply.public_messages[1].text == "All quiet"


async def test_secret_choice_is_visible_only_to_gm(harness):
    await harness.create_crew(1)
    options = [
        ChoiceOption(label="It is a trap", then=[ChangeProfitFactor(lose=2)]),
        ChoiceOption(label="It is honest"),
    ]
    await start_scene(harness, lambda _: [Choice(prompt="Decide the truth", options=options, secret=True)])
    await harness.gm.press_button("GM")
    await harness.gm.press_button("It is a trap")
    await harness.players[0].run_command("campaign log")
    assert await harness.load_profit_factor() == 38
    assert not [
        message for message in harness.players[0].visible_messages if "trap" in message.text or "truth" in message.text
    ]


async def test_explorer_resolves_only_own_check_and_gm_resolves_any(harness):
    await harness.create_crew(2)
    failure_effects = [ChangeHarmTrack(track="insanity", gain=3)]

    def build_fear_checks(game):
        return [
            ConcurrentDecisions(
                decisions=[
                    SkillCheck(prompt="Fear", skills=["Willpower"], only=[explorer.id], failed=failure_effects)
                    for explorer in game.crew
                ]
            )
        ]

    await start_scene(harness, build_fear_checks)
    harness.script_dice(80, 10)
    first_player = harness.players[0]
    assert "Only Explorator or a GM" in (await first_player.press_button("Explorator: Willpower")).text
    await harness.gm.submit_modal(await harness.gm.press_button("Explorator: Willpower"), target=30)
    await first_player.submit_modal(await first_player.press_button("Willpower"), target=30)
    assert [explorer.insanity for explorer in (await harness.load_game()).crew] == [0, 3]


async def test_button_from_undone_state_is_stale(harness):
    await harness.create_crew(1)
    options = [ChoiceOption(label="Sell", then=[ChangeProfitFactor(gain=5)])]
    await start_scene(
        harness, lambda _: [Choice(prompt="First", options=options), Choice(prompt="Second", options=options)]
    )
    stale_message = (await harness.gm.press_button("Sell")).public_messages[0]
    harness.bot.executor.live_messages.remove_message(stale_message.message.id)  # so the undo cannot update it
    await harness.gm.run_command("campaign undo")
    await harness.gm.press_button("Undo")
    assert "out of date" in (await harness.gm.press_button("Sell", stale_message)).text
    assert await harness.load_profit_factor() == 40
    await harness.gm.press_button("Sell")
    assert await harness.load_profit_factor() == 45


async def test_concurrent_choices_take_one_press_per_explorer(harness):
    await harness.create_crew(3)
    options = [
        ChoiceOption(label="Sell", then=[ChangeProfitFactor(gain=5)]),
        ChoiceOption(label="Burn", then=[ChangeProfitFactor(lose=1)]),
    ]

    def build_concurrent_choices(game):
        return ConcurrentDecisions(
            decisions=[
                Choice(prompt="Your share?", options=options, by=Role.EXPLORER, only=[explorer.id])
                for explorer in game.crew[:2]
            ]
        )

    first_player, second_player, third_player, _ = harness.players
    scene_message = await start_scene(
        harness, lambda game: [build_concurrent_choices(game), build_concurrent_choices(game)]
    )
    assert "no choice to make" in (await third_player.press_button("Sell", scene_message)).text
    await second_player.press_button("Burn", scene_message)
    assert await harness.load_profit_factor() == 39
    await first_player.press_button("Sell")
    assert await harness.load_profit_factor() == 44
    await first_player.press_button("Sell")
    assert await harness.load_profit_factor() == 49
    assert "Only Explorator" in (await first_player.press_button("Sell")).text


async def test_the_roll_modal_keeps_a_target_number_that_changed_on_the_sheet(harness):
    await harness.create_crew(1)
    player = harness.players[0]
    await player.run_command("crew set", skill="Tech-Use", target=35)
    await start_scene(harness, lambda _: [build_repair_check()])
    modal = await player.press_button("Adjust")
    await player.run_command("crew set", skill="Tech-Use", target=45)
    assert "Tech-Use 35, rolled 30 → Pass" in (await player.submit_modal(modal, d100=30)).text
    assert (await harness.load_game()).crew[0].skills["Tech-Use"] == 45
