"""No output available to a player or to another campaign contains a secret or depends on one."""

import asyncio
import json
import re
from difflib import unified_diff

import pytest

from bot.core import controls
from bot.core.commands import get_command_metadata
from rules.campaign.secrecy import reveals_secret
from rules.crew import Role
from rules.entity import ENTITY_TYPES
from tests.support.crawler import COMMANDS_BY_NAME, IMAGE_TEXT_PREFIX, CrawlStep, list_message_steps
from tests.support.features import load_registry
from tests.visibility.features import FEATURE_SCENARIOS
from tests.visibility.inventory import (
    GM_REVEALS,
    PLAYER_REVEALS,
    RULE_TABLE_MARKERS,
    SECRET_DEPENDENT_STEPS,
    SECRETS_BY_KIND,
    find_markers,
)
from tests.visibility.scenarios import SCENARIO_SETUPS, SELECTED_SCENARIO, list_hidden_references

ERASED_KINDS = ("campaign", "explorer", "sheet_draft", "sheet_baseline")
HISTORY_STEP_PATTERN = "campaign.(status|log|entry|export)"
# For each scenario, the commands and controls that can produce new output in it.
RELEVANT_STEP_PATTERNS = {
    "orbit": "",
    "warp": f"warp|decision|{HISTORY_STEP_PATTERN}",
    "preview": f"warp|decision|{HISTORY_STEP_PATTERN}",
    "battle": f"battle|decision|shipyard.(show|fleet|open)|{HISTORY_STEP_PATTERN}",
    "hidden": f"explore.(show|list)|sector.(map|world)|colony|discovery.(show|list)|site|endeavour|warp"
    f"|{HISTORY_STEP_PATTERN}",
    "lists": r"campaign.(status|undo)|(colony|discovery|site|explore|endeavour|standing).list|endeavour.standing"
    r"|crew.(sheet|notes)|shipyard.fleet|sector.(worlds?$|holdings|map|faction$)",
    "rare": r"campaign.(status|reopen|check|ask_repair|repair)|decision|colony.(list|claim)|discovery|site|foe"
    r"|encounter|colony.(finish_recording|fortune|leave)"
    r"|shipyard.(show|repair|ask_extended|draft)|explore.(show|read|foe|identify|ask_identify)|sector.benefits",
    "landed": "crew.sheet|discovery.show|site.return|team|campaign.status",
    "removals": "explore.(ask_)?place|expedition.discard|sector.remove",
    "imported": "",
    "campaigns": "campaign.(new|use|restore|import|export|status|log)",
} | {name: module.STEP_PATTERN for name, module in FEATURE_SCENARIOS.items()}
PLAYER_CRAWLS = [*((name, "captain") for name in SCENARIO_SETUPS), ("orbit", "explorer"), ("orbit", "bystander")]
if SELECTED_SCENARIO:
    PLAYER_CRAWLS = [(SELECTED_SCENARIO, "captain")]


def is_relevant_step(scenario_name, step_name):
    return re.match(RELEVANT_STEP_PATTERNS[scenario_name], step_name.removeprefix("/"))


def list_relevant_commands(scenario_name):
    return [name for name in COMMANDS_BY_NAME if is_relevant_step(scenario_name, name)]


def assert_no_failures(failures):
    if report := "\n".join(filter(None, failures)):
        pytest.fail(report, pytrace=False)


def matches_step(pattern, step):
    return re.fullmatch(pattern, step.name.removeprefix("/"))


def list_allowed_markers(allowed, *steps):
    return [
        marker_text for pattern, marker_text in allowed.items() if any(matches_step(pattern, step) for step in steps)
    ]


def find_leaks(results, allowed=PLAYER_REVEALS, *, allowed_earlier=PLAYER_REVEALS, public=False):
    """Describe each marker in `results` that neither `allowed` (this step) nor `allowed_earlier` (prior ones) has."""
    leaks = {}
    for result in results:
        step, text = result.step, result.public if public else result.text
        text = text.replace(step.input_text, "") if step.input_text else text
        allowed_markers = list_allowed_markers(allowed, step) + list_allowed_markers(
            allowed_earlier, *(prior_result.step for prior_result in step.prior_results)
        )
        for marker in find_markers(text) - find_markers(" ".join(allowed_markers)):
            context = re.search(f".{{0,60}}{marker}.{{0,30}}", text, re.IGNORECASE)[0]
            leaks.setdefault((step.name, marker), f"{step}: {context}")
    return leaks.values()


def diff_results(result, variant_result):
    def split_output(crawl_result):
        text = re.sub(f"{IMAGE_TEXT_PREFIX}.*", "", crawl_result.text)  # the image checksums cover this text
        return [*re.split(r'\\n|\n|", ?"', text), str(crawl_result.image_checksums)]

    changed_lines = [
        line for line in unified_diff(split_output(result), split_output(variant_result), n=0) if line[0] in "+-"
    ][2:]
    return changed_lines and f"{result.step}: {changed_lines}"


async def diff_against_variant(scenario, role, results):
    async with scenario.create_crawler(role, use_variant=True) as variant_crawler:
        comparable_results = [
            result
            for result in results
            if not (result.step.prior_results or (result.rows and matches_step(SECRET_DEPENDENT_STEPS, result.step)))
        ]
        return [diff_results(result, await variant_crawler.run_step(result.step)) for result in comparable_results]


async def _crawl_as_gm(scenario_name, scenario):
    def should_follow(result):
        return is_relevant_step(scenario_name, result.step.name) and not find_markers(result.public)

    async with scenario.create_crawler("gm", renders_private_images=False) as gm:
        steps = [
            *await gm.build_command_steps(list_relevant_commands(scenario_name), max_values=1),
            *await gm.build_matching_steps(list_relevant_commands(scenario_name), find_markers),
        ]
        steps += [
            CrawlStep("/campaign advance", {"days": 400}),
            *list_message_steps(scenario.private + scenario.public),
        ]
        steps += [
            CrawlStep("/explore show", {"name": ref})
            for ref in list_hidden_references(scenario.game)
            if scenario_name == "orbit"
        ]
        return await gm.crawl_from(steps, breadth=5, depth=1, should_follow=should_follow)


@pytest.fixture(scope="module")
def gm_crawl_results(scenarios):
    return {
        name: asyncio.run(_crawl_as_gm(name, scenario))
        for name, scenario in scenarios.items()
        if name == (SELECTED_SCENARIO or name)
    }


async def _crawl_as_player(name, scenario, role):
    async with scenario.create_crawler(role) as player:
        steps = [*await player.build_command_steps(list_relevant_commands(name)), *list_message_steps(scenario.public)]
        return await player.crawl_from(steps, breadth=8)


@pytest.fixture(scope="module")
def player_crawl_results(scenarios):
    return {(name, role): asyncio.run(_crawl_as_player(name, scenarios[name], role)) for name, role in PLAYER_CRAWLS}


def test_every_control_is_used_and_accepted(gm_crawl_results, player_crawl_results):
    """A new control that fails this needs a scenario in which it is offered, and works."""
    accepted_controls = {
        result.step.name.partition("@")[0]
        for crawl in (*gm_crawl_results.values(), *player_crawl_results.values())
        for result in crawl
        if result.step.data and not result.is_rejected and controls.STALE_CONTROL_MESSAGE not in result.private
    }
    declared_controls = {control.name for control in load_registry().list_declarations(controls.Control)}
    if SELECTED_SCENARIO:
        declared_controls = {name for name in declared_controls if is_relevant_step(SELECTED_SCENARIO, name)}
    assert_no_failures(f"No crawl uses {name}" for name in sorted(declared_controls - accepted_controls))


@pytest.mark.parametrize("scenario_name", SCENARIO_SETUPS)
def test_no_action_saves_a_copy_of_a_user_identity(scenarios, gm_crawl_results, player_crawl_results, scenario_name):
    """`/crew forget-me` rewrites only `ERASED_KINDS`, so a name or a Discord id anywhere else would survive it."""
    game = scenarios[scenario_name].game
    explorers = [explorer for explorer in game.crew if explorer.user_id]
    pattern = "|".join(rf"\b{re.escape(explorer.name)}\b|{explorer.user_id}" for explorer in explorers)

    def format_rows(rows):
        return " ".join(row.body or "" for (kind, _), row in rows.items() if kind not in ERASED_KINDS)

    texts_by_step = {"set-up": format_rows(game.entities.snapshot.rows)} | {
        str(result.step): f"{result.journal_text} {format_rows(result.rows)}"
        for result in (*gm_crawl_results[scenario_name], *player_crawl_results[scenario_name, "captain"])
    }
    assert explorers
    assert_no_failures(
        f"{step}: {text[max(0, match.start() - 60) : match.end() + 30]}"
        for step, text in texts_by_step.items()
        if (match := re.search(pattern, text))
    )


def test_inventory_covers_every_entity_type():
    assert set(SECRETS_BY_KIND) == {
        name for name, entity_type in ENTITY_TYPES.items() if not entity_type.__module__.startswith("tests.")
    }


@pytest.mark.parametrize(("scenario_name", "role"), PLAYER_CRAWLS)
async def test_player_output_has_no_markers_and_matches_variant(scenarios, player_crawl_results, scenario_name, role):
    scenario, results = scenarios[scenario_name], player_crawl_results[scenario_name, role]
    assert_no_failures(find_leaks(results))
    assert_no_failures(await diff_against_variant(scenario, role, results))


async def test_hidden_entity_is_indistinguishable_from_missing_entity(scenarios):
    scenario = scenarios["orbit"]
    player_commands = [
        name for name, command in COMMANDS_BY_NAME.items() if get_command_metadata(command).role is not Role.GM
    ]
    async with scenario.create_crawler("gm") as gm, scenario.create_crawler("captain") as captain:
        results = await captain.run_steps(
            await gm.build_guess_steps(player_commands, find_markers, list_hidden_references(scenario.game))
        )
    assert len(find_markers(" ".join(result.step.input_text for result in results))) > 20
    assert_no_failures(find_leaks(results, {}))
    assert_no_failures(await diff_against_variant(scenario, "captain", results))


def test_scenario_setup_posts_no_marker_publicly(scenarios):
    for scenario in scenarios.values():
        assert not find_markers(json.dumps([message.components for message in scenario.public], ensure_ascii=False))


def test_gm_crawl_finds_every_marker_on_a_screen(gm_crawl_results):
    expected_markers = find_markers(" ".join(text for secrets in SECRETS_BY_KIND.values() for text in secrets.values()))
    screen_results = (
        result
        for crawl in gm_crawl_results.values()
        for result in crawl
        if not matches_step(r"campaign.(export|handout.*)", result.step)
    )
    assert set().union(*(find_markers(result.private) for result in screen_results)) == expected_markers


async def test_crawler_reads_images_files_and_suggestions_and_detects_variant(scenarios):
    scenario = scenarios["orbit"]
    steps = [
        CrawlStep("/sector map"),
        CrawlStep("/campaign export", {"what": "gm"}),
        CrawlStep("/colony show", {"colony": ""}, "colony"),
    ]
    async with scenario.create_crawler("gm") as gm, scenario.create_crawler("gm", use_variant=True) as variant_crawler:
        chart, gazetteer, suggestions = await gm.run_steps(steps)
        variant_results = await variant_crawler.run_steps(steps)
    assert "zqsystem" in find_markers(chart.image_text)
    assert "zqnotes" in find_markers(gazetteer.text)
    assert "zqcolony" in find_markers(suggestions.text)
    assert chart.image_checksums != variant_results[0].image_checksums
    assert diff_results(gazetteer, variant_results[1])


@pytest.mark.parametrize("scenario_name", SCENARIO_SETUPS)
def test_gm_actions_publish_only_explicitly_revealed_markers(gm_crawl_results, scenario_name):
    assert_no_failures(find_leaks(gm_crawl_results[scenario_name], GM_REVEALS, allowed_earlier=GM_REVEALS, public=True))


@pytest.mark.parametrize("name", SCENARIO_SETUPS)
def test_undo_recognizes_every_action_that_publishes_a_marker(scenarios, gm_crawl_results, name):
    def is_reveal(result):
        return any(
            reveals_secret(before, ENTITY_TYPES[kind].deserialize(row.body, row.version) if row.body else None)
            for (kind, entity_id), row in result.rows.items()
            if (before := scenarios[name].game.entities.get(ENTITY_TYPES[kind], entity_id))
        )

    reveals = [
        result
        for result in gm_crawl_results[name]
        if result.rows and not result.step.prior_results and find_markers(result.public)
    ]
    assert_no_failures(f"{result.step}: {find_markers(result.public)}" for result in reveals if not is_reveal(result))


@pytest.mark.parametrize("scenario_name", SCENARIO_SETUPS)
async def test_gm_controls_used_by_player_neither_show_nor_change_secrets(scenarios, gm_crawl_results, scenario_name):
    scenario, hidden_references = scenarios[scenario_name], set(list_hidden_references(scenarios[scenario_name].game))
    async with scenario.create_crawler("captain") as player_crawler:
        results = await player_crawler.run_steps(
            result.step for result in gm_crawl_results[scenario_name] if result.step.data
        )
    assert_no_failures(find_leaks(results, allowed_earlier=GM_REVEALS))
    direct_results = [result for result in results if not result.step.prior_results]
    assert_no_failures(
        str(result.step)
        for result in direct_results
        if result.rows and result.step.custom_id.entity_id in hidden_references
    )
    assert_no_failures(await diff_against_variant(scenario, "captain", direct_results))


@pytest.mark.parametrize("role", ["neighbour", "stranger"])
async def test_gm_of_another_campaign_cannot_access_secrets(scenarios, gm_crawl_results, role):
    """The other GM replays the commands and controls of this campaign's GM in their own channel."""
    scenario = scenarios["orbit"]
    async with (
        scenario.create_crawler("gm") as gm,
        scenario.create_crawler(role, renders_private_images=False) as other_gm,
    ):
        steps = [
            result.step for result in gm_crawl_results["orbit"] if result.step.data and not result.step.prior_results
        ]
        steps += [
            *await gm.build_guess_steps(COMMANDS_BY_NAME, find_markers),
            *await other_gm.build_command_steps(COMMANDS_BY_NAME, max_values=0),
        ]
        results = await other_gm.run_steps(steps)
    assert_no_failures(find_leaks(results, {".*": RULE_TABLE_MARKERS}))
