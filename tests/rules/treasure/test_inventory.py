import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.characters.weapons import PersonalWeaponProfile
from rules.errors import UserError
from rules.treasure import creation, inventory, manual_entry, repairs
from rules.treasure.effects import BreakWeapons
from rules.treasure.generator import ItemDesign, TreasureRequest
from rules.treasure.manual_entry import ProfileInput
from rules.treasure.models import HOLD_ID, TreasureItem
from tests.support.factories import create_game


def add_chainsword(game, holder=HOLD_ID, **fields):
    return game.entities.add(TreasureItem(design=ItemDesign("melee", "chainsword"), holder=holder, **fields))


def test_explorers_manage_own_items_and_captain_manages_hold():
    game = create_game(explorer_count=2)
    captain, other = game.crew
    game.campaign.captain = captain.id
    hold_item, carried_item = add_chainsword(game), add_chainsword(game, other.id)
    game.user_id = other.user_id
    with pytest.raises(UserError, match="the Captain"):
        inventory.transfer_item(game, hold_item, other)
    game.user_id = captain.user_id
    with pytest.raises(UserError, match="its owner"):
        inventory.discard_item(game, carried_item)
    inventory.transfer_item(game, hold_item, other)
    game.user_id = other.user_id
    inventory.transfer_item(game, carried_item, None)
    assert (hold_item.holder, carried_item.holder) == (other.id, HOLD_ID)


def test_part_of_a_stack_can_be_given_and_only_one_of_it_breaks():
    game = create_game(explorer_count=1)
    owner, stack = game.crew[0], add_chainsword(game, quantity=10)
    with pytest.raises(UserError, match="1 to 10"):
        inventory.transfer_item(game, stack, owner, 11)
    inventory.transfer_item(game, stack, owner, 3)
    run_scene(game, "Queen", BreakWeapons(owners=[owner.id], count=2))
    carried = sorted((item.quantity, item.broken) for item in game.entities.find_all(TreasureItem, parent=owner.id))
    assert (stack.quantity, carried, owner.notes) == (7, [(1, False), (1, True), (1, True)], [])


def test_an_unposted_item_does_not_exist_for_players():
    game = create_game(explorer_count=1)
    item = creation.create_unposted_treasure(game, TreasureRequest())
    inventory.update_item_details(game, item, "Widowmaker", "")
    assert (game.entities.get_names(TreasureItem, public=True), all(event.secret for event in game.events)) == (
        {},
        True,
    )
    game.user_id = game.crew[0].user_id
    error_messages = set()
    for item_id in item.id, "0" * 12:
        with pytest.raises(UserError) as error_info:
            inventory.require_visible_item(game, item_id)
        error_messages.add(str(error_info.value))
    assert len(error_messages) == 1


def test_item_limit_rejects_new_items(monkeypatch):
    monkeypatch.setattr(inventory, "MAX_ITEMS", 3)
    game = create_game()
    creation.create_unposted_treasure(game, TreasureRequest(), 3)
    with pytest.raises(UserError, match="at most 3 items"):
        creation.create_unposted_treasure(game, TreasureRequest())


@pytest.mark.parametrize(
    ("origin", "mark", "lore"),
    [("archeotech", "potent", "Forbidden Lore (Archeotech)"), ("xenos", "ramshackle", "Forbidden Lore (Xenos)")],
)
def test_archeotech_and_xenos_repairs_require_lore_test_once_before_tech_use(origin, mark, lore):
    game = create_game(explorer_count=1)
    explorer = game.crew[0]
    item = game.entities.add(TreasureItem(design=ItemDesign("melee", "chainsword", origin=origin, marks=(mark,))))
    repairs.break_item(game, item, -20)

    def attempt_repair(*rolls):
        scene, skills = run_scene(game, "Repair", repairs.build_repair_check(game, item)), []
        for roll in rolls:
            [check] = scene.waiting
            resolution.roll_check(game, scene, check, check.skills[0], explorer, base_target=50, roll=roll)
            skills += check.skills
        return skills, scene.waiting, item.broken

    assert attempt_repair(51) == ([lore], [], True)
    assert attempt_repair(50, 31) == ([lore, "Tech-Use"], [], True)
    assert attempt_repair(30) == (["Tech-Use"], [], False)


def test_known_name_supplies_profile_and_entered_value_overrides_only_itself():
    assert manual_entry.build_item(" hunter’s  RIFLE", grade="good").design == ItemDesign(
        "ranged", "hunters-rifle", "good"
    )
    custom_profile = manual_entry.build_item(
        "Chainsword", grade="best", profile_input=ProfileInput(penetration=3)
    ).get_profile()
    assert (custom_profile.weapon, custom_profile.kg) == (
        PersonalWeaponProfile("Melee", "1d10+3", "R", 3, qualities=("Balanced", "Tearing")),
        6,
    )


@pytest.mark.parametrize(
    ("profile_input", "kind"),
    [
        (ProfileInput(), "gear"),
        (ProfileInput(damage="1d10"), "melee"),
        (ProfileInput(damage="1d10", clip=30), "ranged"),
        (ProfileInput(armour="4"), "armour"),
    ],
)
def test_item_type_is_inferred_from_entered_values(profile_input, kind):
    assert manual_entry.build_item("Heirloom", profile_input=profile_input).design.type == kind


@pytest.mark.parametrize(
    "profile_input",
    [
        ProfileInput(damage="lots"),
        ProfileInput(damage="R"),
        ProfileInput(armour="tail 3"),
        ProfileInput(armour="body"),
        ProfileInput(armour="-4"),
        ProfileInput(armour="1000"),
        ProfileInput(penetration=2),
    ],
)
def test_malformed_profile_input_is_rejected(profile_input):
    with pytest.raises(UserError):
        manual_entry.build_item("Heirloom", profile_input=profile_input)
