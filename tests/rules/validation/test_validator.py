import pytest

from rules.battle.generator import FoeSpec
from rules.battle.setup import create_battle
from rules.campaign.roles import remove_crew_member
from rules.characters.weapons import PersonalWeaponProfile
from rules.combinators import Repeat
from rules.crew import MAX_CREW_SIZE, Explorer, Role
from rules.decisions import ConcurrentDecisions, SkillCheck
from rules.dice import Dice
from rules.discovery.models import DiscoverySite
from rules.effects import LogNote
from rules.flows import Scene, import_rule_modules
from rules.log_events import ChangeEvent, NoteEvent
from rules.models import Calendar, Holding, Surroundings
from rules.references import get_field_annotations
from rules.sector.models import Faction
from rules.ships.models import create_default_ship, get_flagship
from rules.treasure.generator import ItemDesign, TreasureRequest, TreasureTableRoll, roll_design
from rules.treasure.models import HOLD_ID, TreasureItem
from rules.treasure.stats import ItemBaseStats
from rules.validation import CampaignValidator, Severity, apply_repairs, validate_campaign, validate_log_entry
from rules.validation.limits import FIELD_CONSTRAINTS
from rules.warp.events import load_warp_events
from rules.warp.models import VoyageCourse
from rules.warp.services import begin_voyage
from rules.worlds import generator, repository, surroundings
from rules.worlds.models import StarSystem
from tests.support.factories import create_game


def add_system(game, seed=1):
    return repository.save_world_entity(game, generator.generate_system(Dice(seed)))


def add_item(game, **fields):
    return game.entities.add(TreasureItem(**{"design": ItemDesign("component", "geller_field")} | fields))


def add_scene(game, *effects):
    return game.entities.add(Scene(title="Scene", agenda=list(effects)))


def nest_repeats(depth, times):
    effect = LogNote(text="Again")
    for _ in range(depth):
        effect = Repeat(times=times, effects=[effect])
    return effect


def repair_only_violation(game, severity):
    """Return the message of the campaign's one violation, after checking that its repair resolves it."""
    keys = {entity.key for entity in game.entities.list_loaded()}
    [violation] = validate_campaign(game)
    assert violation.severity is severity
    assert apply_repairs(game, [violation]) == 1
    assert validate_campaign(game) == []
    assert keys <= {entity.key for entity in game.entities.list_loaded()}
    return violation.message


FATAL_DAMAGE = {
    "hull_id is “nope”": lambda game: setattr(get_flagship(game), "hull_id", "nope"),
    "components[2].base is “nope”": lambda game: setattr(get_flagship(game).components[2], "base", "nope"),
    "oddity is “nope”": lambda game: setattr(get_flagship(game), "oddity", "nope"),
    "injuries[0] is “nope”": lambda game: get_flagship(game).injuries.append("nope"),
    "battle is “gone”": lambda game: setattr(get_flagship(game), "battle", "gone"),
    "day is 1,180,591,620,717,411,303,424": lambda game: setattr(game.calendar, "day", 2**70),
    "day is -1": lambda game: setattr(game.calendar, "day", -1),
    "wealth is 9,223,372,036,854,775,808": lambda game: setattr(game.dynasty, "wealth", 2**63),
    "name has 5,000 characters": lambda game: setattr(get_flagship(game), "name", "\u202e" + "x" * 4_999),
    "name contains a NUL": lambda game: setattr(game.campaign, "name", "a\0b"),
    "note has 301 characters": lambda game: add_item(game, note="x" * 301),
    "design.base is “nope”": lambda game: add_item(game, design=ItemDesign("melee", "nope")),
    "design.quirks[0] is “nope”": lambda game: add_item(
        game, design=ItemDesign("component", "vitae", quirks=("nope",))
    ),
    "does not fit the origin": lambda game: add_item(game, design=ItemDesign("component", "vitae", origin="cursed")),
    "throws[0] is “../x: y”": lambda game: add_item(game, throws=[TreasureTableRoll("../x", 1, "y")]),
    "damage is “lots”": lambda game: add_item(
        game,
        design=ItemDesign("melee", "", "best"),
        given_name="Axe",
        custom=ItemBaseStats(weapon=PersonalWeaponProfile("Melee", "lots", "R")),
    ),
    "no card was drawn": lambda game: game.entities.add(DiscoverySite(name="Vault", difficulty=1, stage="exhausted")),
    "nested more than 20 deep": lambda game: add_scene(game, nest_repeats(30, 100_000)),
    "expands past the limit": lambda game: add_scene(game, nest_repeats(3, "1d100")),
    "other than decisions": lambda game: add_scene(
        game, ConcurrentDecisions(decisions=[LogNote(text="Not a decision")])
    ),
}


@pytest.mark.parametrize("expected", FATAL_DAMAGE)
def test_damage_that_play_cannot_cause_is_fatal_and_has_a_repair(expected):
    FATAL_DAMAGE[expected](game := create_game())
    assert expected in repair_only_violation(game, Severity.FATAL)


def test_many_small_effects_count_towards_one_expansion_limit():
    add_scene(game := create_game(), *[nest_repeats(1, 30_000)] * 2)
    assert "agenda[1]" in repair_only_violation(game, Severity.FATAL)


def test_an_item_of_a_removed_explorer_moves_to_the_hold():
    item = add_item(game := create_game(), holder="gone", packed=True)
    assert "holder is “gone”" in repair_only_violation(game, Severity.REPAIRABLE)
    assert (
        game.entities.require(TreasureItem, item.id).holder,
        game.entities.require(TreasureItem, item.id).packed,
    ) == (HOLD_ID, False)


def test_several_dangling_elements_are_removed_from_one_list():
    game = create_game(explorer_count=2)
    first, second = game.campaign.seating
    game.campaign.seating = ["gone", first, "gone", "also-gone", second]
    assert apply_repairs(game, validate_campaign(game)) == 3
    assert game.campaign.seating == [first, second]


def test_a_direction_override_in_a_note_is_removed():
    system = add_system(game := create_game())
    system.places[0].notes = "Line one\nab\u202ecd"
    assert "places[0].notes" in repair_only_violation(game, Severity.REPAIRABLE)
    assert game.entities.require(StarSystem, system.id).places[0].notes == "Line one\nabcd"


def test_repairable_findings_do_not_hide_a_fatal_one():
    game = create_game(explorer_count=1)
    game.crew[0].notes = ["\u202e"] * 99
    scene = add_scene(game, *[LogNote(text="\u202e")] * 500, LogNote(text="\0"))
    assert [violation.key for violation in validate_campaign(game) if violation.is_fatal] == [scene.key]


def test_a_decision_of_a_former_explorer_passes_to_the_gm():
    game = create_game(explorer_count=2)
    explorer = game.crew[0]
    remove_crew_member(game, explorer)
    scene = game.entities.add(
        Scene(title="Scene", waiting=[SkillCheck(prompt="Dodge", skills=["Dodge"], only=[explorer.id])])
    )
    assert "“Dodge”" in repair_only_violation(game, Severity.REPAIRABLE)
    [decision] = game.entities.require(Scene, scene.id).waiting
    assert (decision.only, decision.by) == ([], Role.GM)


def test_a_flagship_on_a_voyage_leaves_its_system():
    system = add_system(game := create_game())
    voyage, _ = begin_voyage(game, VoyageCourse(days=10))
    game.surroundings.system = system.id  # an earlier release could save both locations
    assert "on a warp voyage" in repair_only_violation(game, Severity.REPAIRABLE)
    assert (game.surroundings, voyage.ending) == (Surroundings(id="0"), "")


def test_a_flagship_in_the_warp_needs_a_voyage():
    get_flagship(game := create_game()).in_warp = True
    assert "in_warp is true" in repair_only_violation(game, Severity.REPAIRABLE)


def test_a_removed_place_is_detected_within_its_system():
    system = add_system(game := create_game())
    surroundings.set_ship_location(game, system, system.places[0].zone, system.places[0])
    del system.places[0]
    assert "no such place" in repair_only_violation(game, Severity.REPAIRABLE)
    assert game.surroundings.system == system.id


def test_a_ship_leaves_a_battle_that_is_over():
    game = create_game()
    battle = create_battle(game, "Ambush", [get_flagship(game)], [FoeSpec()])
    assert validate_campaign(game) == []
    battle.outcome = "ended"
    assert apply_repairs(game, validate_campaign(game)) == 2
    assert get_flagship(game).battle == ""


def test_a_holding_without_a_colony_stops_counting():
    game = create_game()
    game.dynasty.holdings["gone"] = Holding(name="Lost colony", value=5)
    repair_only_violation(game, Severity.REPAIRABLE)
    assert game.events[-1] == ChangeEvent(what="Profit Factor", before=45, after=40, why="a repair")


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (lambda game: game.entities.remove(game.calendar), "calendar record is missing"),
        (lambda game: game.entities.remove(get_flagship(game)), "0 flagships"),
        (lambda game: game.entities.add(create_default_ship()), "2 flagships"),
        (lambda game: game.entities.add(Calendar(id="1")), "not a valid id"),
        (lambda game: game.entities.add(Faction(id="a|b", name="Legio")), "not a valid id"),
        (lambda game: game.campaign.gms.extend(range(2, 102)), "gms has 101 entries"),
    ],
)
def test_structural_damage_is_fatal(damage, expected):
    damage(game := create_game())
    [violation] = validate_campaign(game)
    assert violation.is_fatal
    assert expected in violation.message


def test_the_explorer_that_exceeds_the_crew_limit_is_reported_immediately():
    validator = CampaignValidator()
    results = [validator.add_entity(Explorer(id=f"e{n}", user_id=2**62, name="Crew")) for n in range(MAX_CREW_SIZE + 1)]
    assert results[:MAX_CREW_SIZE] == [[]] * MAX_CREW_SIZE
    assert results[MAX_CREW_SIZE][0].is_fatal


def test_former_explorers_have_a_limit_too():
    validator = CampaignValidator()
    explorers = (Explorer(id=f"e{n}", user_id=None, name="Crew", aboard=False) for n in range(100_000))
    assert next(count for count, explorer in enumerate(explorers) if validator.add_entity(explorer)) == 5_000


def test_a_duplicate_id_is_fatal():
    validator = CampaignValidator()
    assert validator.add_entity(Calendar(id="0")) == []
    assert validator.add_entity(Calendar(id="0"))[0].is_fatal


@pytest.mark.parametrize(
    ("title", "events", "expected"),
    [
        ("x" * (8 << 20), [], "title has 8,388,608 characters"),
        ("a\0b", [], "title contains a NUL"),
        ("Title", [NoteEvent(text="x" * 30_000)], "facts[0].text has 30,000 characters"),
        ("Title", [ChangeEvent(what="Day", before=0, after=2**70)], "facts[0].after"),
    ],
    ids=["long title", "NUL", "long text", "large number"],
)
def test_an_invalid_log_entry_is_fatal(title, events, expected):
    [violation] = validate_log_entry(title, events)
    assert violation.is_fatal
    assert expected in violation.message


def test_a_direction_override_in_the_log_is_accepted():
    assert validate_log_entry("a\u202eb", [NoteEvent(text="a\u202eb")]) == []


def test_generated_systems_are_valid():
    game = create_game()
    for seed in range(100):
        add_system(game, seed)
    assert validate_campaign(game) == []


def test_rolled_treasure_is_valid():
    game, dice = create_game(), Dice(0)
    for _ in range(2_000):
        throws = []
        add_item(game, design=roll_design(dice, TreasureRequest(), roll_log=throws), throws=throws)
    assert validate_campaign(game) == []


def test_the_effects_of_every_warp_event_are_valid():
    game = create_game()
    for event in load_warp_events().rows:
        add_scene(game, *event.effects)
    assert validate_campaign(game) == []


def test_every_constraint_names_an_existing_field():
    import_rule_modules()
    for record_type, constraints in FIELD_CONSTRAINTS.items():
        assert constraints.keys() <= get_field_annotations(record_type).keys(), record_type
