import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.errors import UserError
from rules.flows import Scene
from rules.treasure import purchases, tables
from rules.treasure.models import HOLD_ID, TreasureItem
from tests.support.dice import ScriptedDice
from tests.support.factories import create_game


def build_effects(game, name, **options):
    return purchases.build_purchase_effects(game, purchases.PurchaseRequest(name, **options))


def test_the_equipment_has_the_printed_weights_and_availabilities():
    assert [(row.kg, row.availability) for row in tables.load_armoury_table("equipment").rows] == [
        (155, "extremely_rare"), (22, "rare"), (15, "extremely_rare"), (4, "rare"), (6, "rare"), (5, "scarce"),
        (50, "average"), (4, "very_rare"), (3, "rare"), (6, "rare"), (2, "very_rare"), (200, "scarce"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "options", "target", "quantity"),
    [
        ("Power Armour", {}, 40 - 20 + 30, 1),
        ("Melta-drill", {}, 40 - 30 + 30, 1),
        ("Grapplewhip", {"grade": "best", "quantity": 4, "commerce": 3}, 40 - 10 + 20 - 30 + 6, 4),
        ("Lasgun", {"availability": "common", "scale": "major", "modifier": -5}, 40 + 20 - 10 - 5, 1_000),
        ("Lho-stick", {"availability": "ubiquitous", "modifier": -45}, 40 + 70 + 30 - 45, 1),
    ],
)
def test_purchase_succeeds_only_if_roll_is_at_most_target(name, options, target, quantity):
    game = create_game(ScriptedDice(target + 1, target))
    for expected in [], [(name, quantity)]:
        run_scene(game, "Market", *build_effects(game, name, **options))
        assert [(item.name, item.quantity) for item in game.entities.find_all(TreasureItem, parent=HOLD_ID)] == expected


@pytest.mark.parametrize(("second", "bought"), [(60, 1), (61, 0)])
def test_a_fate_point_re_rolls_once_even_after_a_restart(second, bought):
    game = create_game(ScriptedDice(99, second), explorer_count=1)
    buyer = game.crew[0]
    game.user_id, buyer.fate = buyer.user_id, 2
    scene = game.entities.add(
        Scene.deserialize(run_scene(game, "Market", *build_effects(game, "Grapplewhip")).model_dump_json(), 1)
    )
    resolution.resolve_choice(game, scene, scene.waiting[0], 0)
    assert (len(game.entities.find_all(TreasureItem)), buyer.fate, scene.waiting) == (bought, 1, [])


@pytest.mark.parametrize(
    ("name", "options", "reason"),
    [
        ("Melta-drill", {"availability": "ubiquitous"}, "ask a GM"),
        ("Power Armour", {"availability": "rare"}, "is Very Rare"),
        ("Xenos idol", {"availability": "average"}, "counts as Scarce"),
        ("lasgun with omni-scope", {"availability": "common"}, "is Near Unique"),
        ("Lasgun", {"availability": "common", "scale": "trivial", "quantity": 6}, "at most 5"),
        ("Sunsear Laser Battery", {}, "acquired with refit ship"),
    ],
)
def test_invalid_purchase_options_are_rejected_for_explorer(name, options, reason):
    game = create_game(explorer_count=1)
    game.user_id = game.crew[0].user_id
    with pytest.raises(UserError, match=reason):
        build_effects(game, name, **options)
