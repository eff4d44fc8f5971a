import pytest

from rules import teams
from rules.campaign import resolution
from rules.campaign.engine import run_effects, run_scene
from rules.combinators import CheckEachExplorer
from rules.decisions import SkillCheck
from rules.discovery import services as sites
from rules.discovery.effects import create_site
from rules.discovery.survey import DealCards
from rules.effects import ALL_EXPLORERS, ChangeFatePoints
from rules.errors import UserError
from rules.expeditions import services as expeditions
from rules.validation.repairs import apply_repairs
from rules.validation.validator import validate_campaign
from rules.validation.violations import Severity
from tests.support.expeditions import create_posted_expedition, create_world, trigger_hazard
from tests.support.factories import create_game

SHIP_CHECK = SkillCheck(prompt="Hold course", skills=["Command"], aboard=True)


@pytest.fixture
def game():
    return create_game(explorer_count=3)


def deal_site(game, name, world=None, members=()):
    site = create_site(game, name, 1, world.ref if world else "")
    run_effects(game, site, DealCards())
    for member in members:
        sites.join_team(game, site, member)
    return site


def list_sentences(game):
    return [team.format_sentence() for team in teams.list_away_teams(game)]


def test_away_teams_name_only_revealed_worlds(game):
    world = create_world(game)
    site = deal_site(game, "The Vault", world, game.crew[:2])
    assert list_sentences(game) == ["Explorer 1 and Explorer 2 are at The Vault."]
    run_effects(game, site, *sites.leave_site(game, site))
    assert list_sentences(game) == ["Explorer 1 and Explorer 2 are on an uncharted world."]
    world.place.revealed = True
    assert list_sentences(game) == ["Explorer 1 and Explorer 2 are on Hesper."]


def test_team_of_site_without_world_returns_aboard(game):
    site = deal_site(game, "The Hulk", members=game.crew)
    run_effects(game, site, *sites.leave_site(game, site))
    assert teams.list_explorers_aboard(game) == game.crew


def test_joining_a_team_leaves_the_other_location(game):
    explorer = game.crew[0]
    first_site, second_site = (
        deal_site(game, "First", members=[explorer]),
        deal_site(game, "Second", members=[explorer]),
    )
    assert (first_site.team, second_site.team) == ([], [explorer.id])
    expedition = create_posted_expedition(game)
    expeditions.join_team(game, expedition, explorer)
    assert (second_site.team, expedition.team) == ([], [explorer.id])


def test_player_cannot_return_alone_from_a_committed_team(game):
    explorer = game.crew[0]
    deal_site(game, "First", members=[explorer]).committed = True
    game.user_id = explorer.user_id
    with pytest.raises(UserError, match="Explorer 1 is at First"):
        teams.return_aboard(game, explorer)


def test_landed_team_joins_the_next_site_danger_and_expedition_on_its_world(game):
    world, expected_ids = create_world(game), [game.crew[0].id]
    site = deal_site(game, "First", world, game.crew[:1])
    run_effects(game, site, *sites.leave_site(game, site))
    assert deal_site(game, "Elsewhere", create_world(game)).team == []
    assert trigger_hazard(game, expeditions.build_setting(game, world), "ork-camp").team == expected_ids
    expedition = create_posted_expedition(game, location=world)
    assert deal_site(game, "Second", world).team == expedition.team == expected_ids
    assert validate_campaign(game) == []


def test_recall_leaves_sites_revisitable_and_expeditions_open(game):
    site, expedition = deal_site(game, "The Vault", create_world(game), game.crew[:1]), create_posted_expedition(game)
    expeditions.join_team(game, expedition, game.crew[1])
    site.hours, cards = 50, list(site.cards)
    teams.recall_teams(game)
    run_scene(game, "Departure")
    assert (list_sentences(game), site.stage, expedition.stage, game.calendar.day) == ([], "left", "open", 2)
    run_effects(game, site, *sites.revisit_site(game, site))
    assert (site.cards, site.team) == (cards, [])


def test_implicit_team_leaves_the_ship_with_the_first_hazard(game):
    expedition = create_posted_expedition(game)
    assert teams.list_explorers_aboard(game) == game.crew
    trigger_hazard(game, expedition, "ork-camp")
    assert teams.list_explorers_aboard(game) == []
    teams.return_aboard(game, game.crew[0])
    assert teams.list_explorers_aboard(game) == game.crew[:1]
    teams.recall_teams(game)
    assert teams.list_explorers_aboard(game) == game.crew


def test_nobody_goes_after_the_only_member_stays_aboard(game):
    expedition = create_posted_expedition(game)
    expeditions.join_team(game, expedition, game.crew[0])
    expeditions.leave_team(game, expedition, game.crew[0])
    assert (expedition.team, list_sentences(game)) == ([], [])
    with pytest.raises(UserError, match="Nobody is on this expedition"):
        trigger_hazard(game, expedition, "ork-camp")


def test_effects_on_everyone_aboard_skip_away_explorers(game):
    deal_site(game, "The Vault", members=game.crew[:1])
    scene = run_scene(game, "Fire", ChangeFatePoints(who=ALL_EXPLORERS, gain=1), CheckEachExplorer(check=SHIP_CHECK))
    assert [explorer.fate for explorer in game.crew] == [0, 1, 1]
    assert [decision.only for decision in scene.waiting] == [[explorer.id] for explorer in game.crew[1:]]


def test_away_explorer_takes_a_ship_test_only_if_nobody_is_aboard(game):
    site, scene = deal_site(game, "The Vault", members=game.crew[:2]), run_scene(game, "Storm", SHIP_CHECK)
    game.user_id = game.crew[0].user_id
    with pytest.raises(UserError, match="Explorer 1 is at The Vault"):
        resolution.roll_check(game, scene, scene.waiting[0], "Command", game.crew[0], base_target=40)
    sites.join_team(game, site, game.crew[2])
    resolution.roll_check(game, scene, scene.waiting[0], "Command", game.crew[0], base_target=40)
    assert scene.waiting == []


def test_explorer_on_two_released_teams_has_one_location_and_is_repairable(game):
    site, expedition = deal_site(game, "The Vault"), create_posted_expedition(game)
    site.team, expedition.team = [game.crew[0].id], [game.crew[0].id]
    assert list_sentences(game) == ["Explorer 1 is at The Vault."]
    violations = validate_campaign(game)
    assert [(violation.key, violation.severity) for violation in violations] == [(expedition.key, Severity.REPAIRABLE)]
    apply_repairs(game, violations)
    assert (validate_campaign(game), list_sentences(game)) == ([], ["Explorer 1 is at The Vault."])
