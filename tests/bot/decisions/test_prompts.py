"""Who a pending test names, and how long its ping stays in the channel."""

from rules.decisions import SkillCheck
from tests.support.scheduling import build_checks, start_wait


def list_pings(harness):
    return [message.text for message in harness.bystander.visible_messages if "your turn" in message.text]


async def test_open_test_names_the_best_explorer_only_if_all_targets_are_known(harness):
    await harness.create_crew(2)

    def build_check(*targets):
        def build_effects(game):
            for explorer, target in zip(game.crew, targets, strict=False):
                explorer.set_target("Search", target)
            return [SkillCheck(prompt="Look", skills=["Search"])]

        return build_effects

    assert "best on the sheets" not in (await start_wait(harness, build_check(30), "First")).text
    assert "best on the sheets: Explorator" in (await start_wait(harness, build_check(30, 45), "Second")).text


async def test_ping_is_deleted_once_its_decisions_are_answered_and_another_replaces_it(harness):
    await harness.create_crew(3)
    await start_wait(harness, lambda game: [*build_checks(0, 1)(game), *build_checks(2)(game)])
    harness.script_dice(10, 10)
    await harness.players[0].press_button("Rogue Trader: Agility")
    [ping] = list_pings(harness)
    assert str(harness.players[1].id) in ping
    await harness.players[1].press_button("Agility")
    [ping] = list_pings(harness)
    assert str(harness.players[2].id) in ping
