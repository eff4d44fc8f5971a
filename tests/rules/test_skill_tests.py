from dataclasses import replace

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.campaign.standalone_tests import StandaloneTest, roll_standalone_test
from rules.characters.character import Condition
from rules.characters.profile import Profile
from rules.colony import leaders
from rules.crew import Explorer
from rules.decisions import Opponent, SkillCheck
from rules.dice import Dice
from rules.discovery.phenomena import set_phenomena
from rules.errors import UserError
from rules.log_events import SkillTestEvent
from rules.models import Surroundings
from rules.ships.acquisition import get_acquisition_target
from rules.skill_tests import SkillTestRequest, build_target, resolve_test
from rules.skills import Modifier, list_skill_names, normalize_skill_name
from tests.support.colonies import create_colony
from tests.support.dice import ScriptedDice
from tests.support.expeditions import create_posted_expedition, create_world, trigger_hazard
from tests.support.factories import create_game
from tests.support.ships import configure_flagship
from tests.support.sites import create_site_with_cards

CHARACTERISTICS = {"WS": 38, "BS": 35, "S": 30, "T": 42, "Ag": 45, "Int": 51, "Per": 33, "WP": 40, "Fel": 47}


def fill_sheet(explorer, skills=("Dodge +10", "Medicae", "Command"), **fields):
    explorer.profile = Profile(characteristics=dict(CHARACTERISTICS), skills=list(skills), **fields)
    return explorer


def create_explorer(explorer_count=1, **fields):
    game = create_game(explorer_count=explorer_count)
    for explorer in game.crew:
        fill_sheet(explorer, **fields)
    return game, game.crew[0]


def get_total(game, explorer, skill, *tags):
    target = build_target(game, SkillTestRequest(skill, explorer, tags=tags))
    return target and target.total


def roll_in_flow(game, flow, explorer, **options):
    check = next(check for check in flow.waiting if not check.only or explorer.id in check.only)
    first_index = len(game.events)
    resolution.roll_check(game, flow, check, check.skills[0], explorer, **options)
    return next(event.result for event in game.events[first_index:] if isinstance(event, SkillTestEvent))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("wp", "Willpower"),
        ("tech use", "Tech-Use"),
        ("pilot spacecraft", "Pilot (Space Craft)"),
        ("Pilot: flyer", "Pilot (Flyers)"),
        ("FL xenos", "Forbidden Lore (Xenos)"),
        ("forbidden lore (the warp)", "Forbidden Lore (Warp)"),
        ("trade (Cook)", "Trade (Cook)"),
        ("Juggling", "Juggling"),
    ],
)
def test_loose_spellings_are_normalized(text, expected):
    assert normalize_skill_name(text) == expected


def test_catalogue_names_are_already_normalized():
    assert tuple(map(normalize_skill_name, list_skill_names())) == list_skill_names()


def test_upgrade_keeps_every_version_1_target():
    skills = {
        "T": 30,
        "Toughness": 42,
        "BS": 35,
        "Fel": 47,
        "Toughness Bonus": 4,
        "Dodge": 55,
        "nav warp": 61,
        "Jig": 9,
    }
    body = Explorer.upgrade(1, {"name": "Kade", "user_id": 1, "wounds_max": 12, "skills": skills})
    explorer = Explorer.model_validate(body)
    assert explorer.profile.characteristics == {"T": 42, "BS": 35, "Fel": 47}
    assert explorer.skills == {"Dodge": 55, "Navigation (Warp)": 61, "Jig": 9}
    assert (explorer.stated_toughness_bonus, explorer.wounds_max, explorer.notes) == (4, 12, ["Also entered: T 30"])


@pytest.mark.parametrize(
    ("talents", "skill", "tags", "expected"),
    [
        ([], "Dodge", [], 55),
        ([], "Awareness", [], 16),
        ([], "Tech-Use", [], None),
        (["Talented (dodge)"], "Dodge", [], 65),
        (["Talented (Dodge)"], "Medicae", [], 51),
        (["Hotshot Pilot"], "Pilot (Flyers)", [], 22),
        (["Infused Knowledge"], "Common Lore (War)", [], 25),
        (["Peer (Nobility)", "Good Reputation (Nobility)"], "Command", ["nobility"], 67),
        (["Peer (Nobility)"], "Command", [], 47),
        (["Resistance (Cold, Poisons)"], "Toughness", ["poison"], 52),
        (["Master Chirurgeon", "Master Chirurgeon"], "Medicae", [], 61),
        (["Void Tactician"], "Ballistic Skill", [], 35),
        (["Size (Hulking)"], "Concealment", [], 12),
    ],
)
def test_target_follows_training_and_talents(talents, skill, tags, expected):
    game, explorer = create_explorer(talents=talents)
    assert get_total(game, explorer, skill, *tags) == expected


def test_harm_lowers_a_typed_target_and_each_term_is_named():
    game, explorer = create_explorer()
    explorer.set_target("Dodge", 70)
    explorer.fatigue, explorer.characteristic_damage, explorer.conditions = 2, {"Ag": 7}, [Condition(id="prone")]
    assert resolve_test(game, SkillTestRequest("Dodge", explorer)).target == 70 - 7 - 10 - 20
    assert game.events[-1].why == "Agility damage -7, Fatigue -10, Prone -20"


def test_a_confirmed_derived_target_still_follows_the_characteristic():
    _, explorer = create_explorer()
    explorer.set_target("Dodge", 55)
    explorer.set_target("Agility", 50)
    assert explorer.get_base_target("Dodge") == 60


def test_free_advances_train_a_skill_up_to_20():
    _, explorer = create_explorer()
    explorer.training = {"Tech-Use": 1, "Medicae": 1, "Dodge": 3}
    assert [explorer.get_base_target(skill) for skill in explorer.training] == [51, 61, 65]


def test_talents_reroll_and_exempt():
    game, explorer = create_explorer(talents=["Unshakeable Faith", "Jaded"])
    game.dice = ScriptedDice(90, 12)
    assert resolve_test(game, SkillTestRequest("Willpower", explorer, tags=["fear"])).roll is None
    assert resolve_test(game, SkillTestRequest("Willpower", explorer, tags=["fear", "warp"])).roll == 12


def test_a_seneschal_gains_a_degree_and_passes_lore_with_fate():
    game, explorer = create_explorer(skills=["Commerce", "Logic"])
    explorer.career, explorer.fate = "Seneschal", 1
    assert resolve_test(game, SkillTestRequest("Commerce", explorer), 47).degrees == 1
    scene = run_scene(game, "Riddle", SkillCheck(prompt="Solve it", skills=["Logic"]))
    roll_in_flow(game, scene, explorer, roll=99)
    resolution.reroll_with_fate(game, scene, scene.waiting[0])
    assert (scene.last.passed, explorer.fate) == (True, 0)


def test_unnatural_adds_degrees_only_when_opposed():
    game, explorer = create_explorer(traits=["Unnatural Strength (x2)"])
    request = SkillTestRequest("Strength", explorer)
    assert resolve_test(game, request, 30).degrees == 0
    assert resolve_test(game, replace(request, is_opposed=True), 30).degrees == 2
    game.dice = ScriptedDice(25)
    scene = run_scene(
        game, "Brawl", SkillCheck(prompt="Push", skills=["Strength"], opponent=Opponent(name="Ork", target=40))
    )
    roll_in_flow(game, scene, explorer, roll=30)
    assert scene.last.passed


def test_two_helpers_add_20_and_one_degree_even_after_a_reroll():
    game, explorer = create_explorer(4)
    explorer.fate = 1
    scene = run_scene(game, "Surgery", SkillCheck(prompt="Operate", skills=["Medicae"], only=[explorer.id]))
    for helper in game.crew[1:3]:
        resolution.offer_assistance(game, scene, scene.waiting[0], helper)
    with pytest.raises(UserError, match="already has 2 helpers"):
        resolution.offer_assistance(game, scene, scene.waiting[0], game.crew[3])
    assert roll_in_flow(game, scene, explorer, roll=99).target == 71
    game.dice = ScriptedDice(70)
    resolution.reroll_with_fate(game, scene, scene.waiting[0])
    assert (scene.last.passed, scene.last.degrees) == (True, 1)


def test_an_untrained_advanced_skill_fails_only_a_check_that_nobody_else_can_take():
    game, explorer = create_explorer(2)
    game.crew[1].set_target("Tech-Use", 40)
    check = SkillCheck(prompt="Fix it", skills=["Tech-Use"])
    with pytest.raises(UserError, match="not trained in Tech-Use"):
        roll_in_flow(game, run_scene(game, "Anyone", check), explorer)
    scene = run_scene(game, "Personal", check.model_copy(update={"only": [explorer.id]}))
    assert (roll_in_flow(game, scene, explorer).passed, scene.waiting) == (False, [])
    game.crew[1].set_target("Tech-Use", 0)
    assert not roll_in_flow(game, run_scene(game, "Anyone", check), explorer).passed


@pytest.mark.parametrize(
    ("fate_use", "roll", "expected"),
    [("bonus", 60, (61, 0, 0)), ("degree", 50, (51, 1, 0)), ("degree", 55, (51, 0, 1))],
)
def test_fate_buys_a_bonus_or_a_degree(fate_use, roll, expected):
    game, explorer = create_explorer()
    explorer.fate = 1
    scene = run_scene(game, "Surgery", SkillCheck(prompt="Operate", skills=["Medicae"]))
    result = roll_in_flow(game, scene, explorer, roll=roll, fate_use=fate_use)
    assert (result.target, result.degrees, explorer.fate) == expected


def test_hidden_modifiers_are_named_only_in_the_secret_event():
    game, explorer = create_explorer()
    resolve_test(game, SkillTestRequest("Dodge", explorer, hidden_modifiers=[Modifier("Zqcurse", -20)]), 30)
    secret_event, public_event = game.events
    assert (secret_event.secret, secret_event.result.target, secret_event.why) == (True, 35, "Zqcurse -20")
    assert (public_event.result.target, public_event.why) == (0, "rolled 30 at unknown odds")


def test_the_ship_counts_aboard_but_not_for_personal_weapons():
    game, explorer = create_explorer()
    configure_flagship(game, "command_bridge")
    assert (get_total(game, explorer, "Command"), get_total(game, explorer, "Ballistic Skill")) == (52, 35)
    explorer.landed_on = create_world(game).ref
    assert get_total(game, explorer, "Command") == 47


def test_a_satrap_helps_acquisition_at_the_colony():
    game, explorer = create_explorer()
    colony = create_colony(game, size=3, default_total=3)
    leaders.appoint_representative(game, colony, "satrap")
    colony.world, game.user_id = create_world(game).ref, explorer.user_id
    assert get_acquisition_target(game, []) == game.dynasty.profit_factor
    explorer.landed_on = colony.world
    assert get_acquisition_target(game, []) == game.dynasty.profit_factor + 5


def test_a_pending_checks_copy_of_a_terrain_modifier_counts_once_after_a_reveal():
    game, explorer = create_explorer()
    world = create_world(game, traits=["virulent"])
    expedition = create_posted_expedition(game, location=world)
    territory = world.place.territories[0]
    expedition.team, expedition.setting.territory = [explorer.id], territory.id
    assert get_total(game, explorer, "Medicae") == 31
    check = SkillCheck(prompt="Treat", skills=["Medicae"], skill_modifiers={"Medicae": [Modifier("the terrain", -20)]})
    scene, territory.revealed = run_scene(game, "Fever", check), True
    assert roll_in_flow(game, scene, explorer).target == 31


def test_a_hazards_test_counts_its_environment_once():
    game, explorer = create_explorer()
    expedition = create_posted_expedition(game)
    expedition.team, expedition.setting.in_force = [explorer.id], ["atmosphere-heavy"]
    encounter = trigger_hazard(game, expedition, "climate-cold")
    assert get_total(game, explorer, "Toughness") == 42 - 5
    assert roll_in_flow(game, encounter, explorer).target == 42 - 5 - 10


@pytest.mark.parametrize("seed", range(30))
def test_an_explorer_has_the_same_target_whichever_feature_asks(seed):
    dice = Dice(seed)
    game, site = create_site_with_cards("2♥", "3♥", "4♥", explorers=2, team=[0])
    game.dice = Dice(seed)
    configure_flagship(game, "command_bridge")
    set_phenomena(game, site, [dice.pick_one(["stars", "storms"])])
    site.clear_pending()
    game.entities.get_singleton(Surroundings).modifiers = {"Willpower": -10}
    explorer = fill_sheet(dice.pick_one(game.crew), talents=[dice.pick_one(["Talented (Command)", "Whispers"])])
    explorer.fatigue, explorer.characteristic_damage = dice.roll_die(2) - 1, {"Fel": dice.roll_die(10)}
    site.agility_damage = {explorer.id: dice.roll_die(5)}
    if explorer.id in site.team:
        expedition = create_posted_expedition(game)
        expedition.team, expedition.setting.in_force = [explorer.id], ["atmosphere-heavy"]
    for skill in ("Willpower", "Command", "Agility", "Dodge", "Toughness", "Inquiry", "Awareness"):
        check = SkillCheck(prompt="Test", skills=[skill], only=[explorer.id])
        checks = [
            check,
            site.prepare_decision(check) if explorer.id in site.team else check.model_copy(update={"aboard": True}),
        ]
        targets = {roll_in_flow(game, run_scene(game, "Test", variant), explorer).target for variant in checks}
        targets.add(roll_standalone_test(game, StandaloneTest(skill=skill, taker=explorer))[0].result.target)
        targets.add(resolve_test(game, SkillTestRequest(skill, explorer)).target)
        assert len(targets) == 1, skill


def test_a_sites_phenomenon_counts_for_its_team_alone():
    game, site = create_site_with_cards("2♥", "3♥", "4♥", explorers=2, team=[0])
    game.dice = Dice(0)
    set_phenomena(game, site, ["stars"])
    assert [get_total(game, fill_sheet(explorer), "Willpower") for explorer in game.crew] == [20, 40]


@pytest.mark.parametrize(("hazard", "expected"), [("climate-cold", 42), ("climate-hot", 32)])
def test_resistance_counts_in_a_hazard_of_its_kind(hazard, expected):
    game, explorer = create_explorer(talents=["Resistance (Cold)"])
    encounter = trigger_hazard(game, create_posted_expedition(game), hazard)
    assert roll_in_flow(game, encounter, explorer).target == expected


def test_duty_unto_death_ignores_fatigue_only_in_combat():
    game, explorer = create_explorer(talents=["Duty Unto Death"])
    explorer.fatigue = 1
    assert (get_total(game, explorer, "Dodge", "combat"), get_total(game, explorer, "Dodge")) == (55, 45)


@pytest.mark.parametrize(
    ("entry", "skill", "expected"),
    [
        ("Dodge +10 (Ag)", "Dodge", 55),
        ("Dodge (Ag) +20", "Dodge", 65),
        ("Tracking +10 (Int)", "Tracking", 61),
        ("Pilot (Flyers) (Ag)", "Pilot (Flyers)", 45),
    ],
)
def test_a_skill_entry_may_name_its_characteristic(entry, skill, expected):
    game, explorer = create_explorer(skills=[entry])
    assert get_total(game, explorer, skill) == expected
