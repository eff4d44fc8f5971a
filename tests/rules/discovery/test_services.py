"""Dealing, scanning, analysing, drawing and leaving, and the permissions for each."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.campaign import resolution
from rules.campaign.engine import run_effects, run_scene
from rules.campaign.roles import remove_crew_member
from rules.decisions import SkillCheck
from rules.dice import Dice
from rules.discovery import services
from rules.discovery.effects import OpenSite
from rules.discovery.models import DiscoverySite
from rules.discovery.projections import project_site
from rules.discovery.survey import ScanCheck
from rules.effects import ChangeProfitFactor
from rules.errors import UserError
from rules.ships.components import ComponentCondition
from rules.ships.models import get_flagship
from rules.ships.tables import ComponentKind
from tests.support.decisions import choose_option
from tests.support.dice import ScriptedDice
from tests.support.factories import GM_USER_ID, create_game
from tests.support.sites import create_site_with_cards, draw_first_card, roll_pending_check, run_analysis

DEALT_CARDS = "J♥", "J♦", "5♥", "J♠", "5♠"


def run_action_as(game, site, action, *arguments, user_id=GM_USER_ID):
    game.user_id = user_id
    run_effects(game, site, *action(game, site, *arguments))
    game.user_id = GM_USER_ID


@pytest.mark.parametrize(("explorers", "cards"), [(0, 5), (1, 2), (6, 7), (20, 21)])
def test_open_site_effect_deals_for_crew_size_and_calling_flow_continues(explorers, cards):
    game = create_game(explorer_count=explorers)
    run_scene(game, "A derelict", OpenSite(name="The Hulk", difficulty=9), ChangeProfitFactor(gain=1))
    (site,) = game.queued_posts
    assert len({dealt.card for dealt in site.cards}) == cards
    assert (site.stage, site.difficulty, game.dynasty.profit_factor) == ("open", 4, 41)


@pytest.mark.parametrize(("d100", "revealed"), [(46, 0), (45, 1), (26, 1), (25, 2), (5, 3)])
def test_scan_reveals_one_card_plus_one_per_two_degrees(d100, revealed):
    game, site = create_site_with_cards(*DEALT_CARDS)
    roll_pending_check(game, site, d100)  # Scrutiny 50, a Sword's Detection 15, Difficulty -20
    assert project_site(game, site).spread.face_up == list(DEALT_CARDS[:revealed])


def test_broken_augurs_give_no_detection():
    game, site = create_site_with_cards(*DEALT_CARDS)
    next(part for part in get_flagship(game).components if part.kind is ComponentKind.AUGUR_ARRAY).add_condition(
        ComponentCondition.DAMAGED
    )
    roll_pending_check(game, site, 31)
    assert (site.last.target, site.last.passed) == (30, False)


def test_analysis_time_is_added_to_calendar_when_site_closes():
    game, site = create_site_with_cards(*DEALT_CARDS, difficulty=3)
    for seat in range(3):
        run_analysis(game, site, seat, 21)
    assert (site.last.target, site.hours, game.calendar.day) == (20, 3 + 24 + 24, 0)
    with pytest.raises(UserError, match="already analysed"):
        services.start_analysis(game, site, game.crew[0].id)
    run_action_as(game, site, services.leave_site)
    assert game.calendar.day == 2
    run_action_as(game, site, services.set_visit_hours, 5 * 24)
    assert game.calendar.day == 5
    with pytest.raises(UserError, match="already moved on by 5 days"):
        services.set_visit_hours(game, site, 24)


def test_passed_analysis_reveals_or_removes_a_card_but_cannot_remove_the_last():
    game, site = create_site_with_cards(*DEALT_CARDS[:3])
    for seat, label in enumerate(["Reveal a card", "Remove a face-down card", "Remove Jackpot! (Jack of Hearts)"]):
        run_analysis(game, site, seat, 1)
        choose_option(game, site, label)
    spread = project_site(game, site).spread
    assert (spread.in_play, spread.removed) == ((None,), ("J♥", None))
    run_analysis(game, site, 3, 1)
    assert [option.label for option in site.waiting[0].options] == ["Reveal a card", "Change no cards"]


def test_draw_during_pending_analysis_failure_still_costs_its_day():
    game, site = create_site_with_cards("J♠", "J♥")
    run_analysis(game, site, 0, 99)
    game.crew[1].fate = 1
    run_analysis(game, site, 1, 99)
    draw_first_card(game, site)
    assert (game.calendar.day, site.waiting) == (1, [])


def test_face_up_and_face_down_cards_are_equally_likely_to_be_drawn():
    drawn = []
    for face in range(1, 6):
        game, site = create_site_with_cards(*DEALT_CARDS)
        roll_pending_check(game, site, 25)
        game.dice = ScriptedDice(face)
        run_action_as(game, site, services.start_draw)
        drawn.append(site.draws[0].card)
    assert drawn == list(DEALT_CARDS)


def test_team_can_draw_after_red_cards_until_redeal_is_required():
    game, site = create_site_with_cards(*DEALT_CARDS[:2], team=[0])
    game.user_id = 101
    with pytest.raises(UserError, match="only after a red"):
        services.redeal_cards(game, site)
    draw_first_card(game, site)
    with pytest.raises(UserError, match="gone in without you"):
        services.join_team(game, site, game.crew[1])
    draw_first_card(game, site)
    assert game.dynasty.profit_factor == 36
    with pytest.raises(UserError, match="No cards are left"):
        services.start_draw(game, site)
    game.dice = Dice(0)
    run_action_as(game, site, services.redeal_cards, user_id=101)
    services.join_team(game, site, game.crew[1])
    assert (len(site.cards_in_play), type(site.waiting[0])) == (2, ScanCheck)


def test_leaving_site_keeps_card_tests_pending():
    game, site = create_site_with_cards("3♥", "J♠", explorers=1)
    draw_first_card(game, site)
    with pytest.raises(UserError, match="tests that are waiting first"):
        services.start_draw(game, site)
    run_action_as(game, site, services.leave_site)
    roll_pending_check(game, site, 99, 5, 5)
    [toughness_choice] = site.waiting  # the sheet has no Toughness
    resolution.resolve_choice(
        game, site, toughness_choice, [option.label for option in toughness_choice.options].index("Bonus 3")
    )
    assert (game.crew[0].wounds, site.stage, site.get_index_fields().waiting) == (10 - 3, "left", False)


def test_revisit_keeps_cards_and_offers_no_second_scan():
    game, site = create_site_with_cards(*DEALT_CARDS)
    roll_pending_check(game, site, 25)
    before = project_site(game, site).spread
    run_action_as(game, site, services.leave_site)
    run_action_as(game, site, services.revisit_site)
    assert (project_site(game, site).spread, site.waiting, site.team) == (before, [], [])


def test_the_captain_nominates_the_first_analyst_and_the_drawer():
    game, site = create_site_with_cards(*DEALT_CARDS, team=[1, 2])
    game.campaign.captain = game.crew[0].id
    second, third = (explorer.id for explorer in game.crew[1:3])
    for action, *arguments in (services.start_draw,), (services.leave_site,), (services.start_analysis, second):
        with pytest.raises(UserError, match="Only the Captain"):
            run_action_as(game, site, action, *arguments, user_id=102)
    run_action_as(game, site, services.start_analysis, second, user_id=101)
    roll_pending_check(game, site, 99)
    with pytest.raises(UserError, match="presses Analyse for themselves"):
        run_action_as(game, site, services.start_analysis, third, user_id=101)
    run_action_as(game, site, services.start_analysis, third, user_id=103)
    services.nominate_drawer(game, site, third)
    game.dice = ScriptedDice(1)
    run_action_as(game, site, services.start_draw, user_id=103)
    assert site.draws[0].who == third


def test_with_no_captain_only_the_team_draws():
    game, site = create_site_with_cards(*DEALT_CARDS, team=[1])
    with pytest.raises(UserError, match="not on the team"):
        run_action_as(game, site, services.start_draw, user_id=101)
    game.dice = ScriptedDice(1)
    run_action_as(game, site, services.start_draw, user_id=102)
    assert site.draws[0].who == game.crew[1].id


def test_a_team_that_has_left_the_crew_can_be_replaced():
    game, site = create_site_with_cards(*DEALT_CARDS, team=[0])
    draw_first_card(game, site)
    remove_crew_member(game, game.crew[0])
    services.join_team(game, site, game.crew[0])
    draw_first_card(game, site)
    assert len(site.draws) == 2


def _run_random_action(game, site, dice):
    explorer = dice.pick_one(game.crew)
    if site.waiting and dice.roll_die(3) > 1:
        decision = dice.pick_one(site.waiting)
        if not isinstance(decision, SkillCheck):
            resolution.resolve_choice(game, site, decision, dice.roll_die(len(decision.options)) - 1)
        elif decision.setback:
            resolution.accept_failure(game, site, decision)
        else:
            taker = next(member for member in game.crew if not decision.only or member.id in decision.only)
            resolution.roll_check(game, site, decision, decision.skills[0], taker, base_target=70)
        return
    actions = [(services.start_analysis, explorer.id)] * 3 + [(services.set_team, [explorer.id, game.crew[0].id])] * 2
    actions += [
        (action,)
        for action in (
            services.start_draw,
            services.redeal_cards,
            services.leave_site,
            services.revisit_site,
            services.spend_day,
        )
    ]
    run_action_as(game, site, *dice.pick_one(actions))


@given(st.integers(0, 10_000))
def test_random_actions_never_lose_a_card_or_block_the_site(seed):
    game, dice = create_game(Dice(seed), explorer_count=3), Dice(-seed - 1)
    game.crew[0].fate = 2
    run_scene(game, "Found", OpenSite(difficulty=dice.roll_die(4)))
    (site,) = game.queued_posts
    for _ in range(40):
        with suppress(UserError):
            _run_random_action(game, site, dice)
        spread = project_site(game, site).spread
        assert len(spread.in_play) + len(spread.removed) + len(spread.drawn) == 4
        assert spread.in_play or spread.drawn
        assert site.waiting or not site.agenda
        assert site.stage == "open" or not any(isinstance(decision, ScanCheck) for decision in site.waiting)
    assert DiscoverySite.deserialize(site.model_dump_json(), DiscoverySite.version) == site
