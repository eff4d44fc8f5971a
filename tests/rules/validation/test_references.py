from rules.combinators import Repeat
from rules.decisions import Choice, ChoiceOption, WaitForFlow
from rules.effects import ALL_EXPLORERS, ChangeHarmTrack
from rules.endeavours.models import Endeavour, Objective
from rules.flows import Scene
from rules.models import Dynasty, Holding
from rules.references import find_references
from rules.ships.gauge_effects import ChangeMorale
from rules.treasure.generator import ItemDesign
from rules.treasure.models import TreasureItem


def list_references(entity):
    return [(found.path, found.kinds, found.target_id, found.weak) for found in find_references(entity)]


def test_references_are_found_in_nested_effects():
    effects = [
        ChangeMorale(lose=1),
        ChangeMorale(ship="s1", lose=1),
        ChangeHarmTrack(who=ALL_EXPLORERS, track="wounds"),
    ]
    choice = Choice(
        prompt="?", only=["e1"], options=[ChoiceOption(label="Go", then=[Repeat(times=2, effects=effects)])]
    )
    assert list_references(Scene(title="Scene", waiting=[choice])) == [
        (("waiting", 0, "only", 0), ("explorer",), "e1", True),
        (("waiting", 0, "options", 0, "then", 0, "effects", 1, "ship"), ("ship",), "s1", True),
    ]


def test_a_key_reference_takes_its_kind_from_the_value():
    stand_by = WaitForFlow(prompt="?", options=[], until=("battle", "b1"))
    assert list_references(Scene(title="Scene", waiting=[stand_by], awaited_by=("voyage", "v1"))) == [
        (("waiting", 0, "until"), ("battle",), "b1", True),
        (("awaited_by",), ("voyage",), "v1", False),
    ]


def test_dict_keys_are_references():
    dynasty = Dynasty(holdings={"c1": Holding(name="Colony", value=2)})
    assert list_references(dynasty) == [(("holdings", "c1"), ("colony",), "c1", False)]


def test_a_deposit_reference_has_its_place_and_deposit_ids():
    objective = Objective(name="Mine", points=100, deposit="s1.p1/d1")
    [found] = find_references(Endeavour(name="Ore", target=900, objectives=[objective]))
    assert found.part_ids == ("p1", "d1")
    assert found.points_to(("system", "s1"))
    assert not found.points_to(("ship", "s1"))


def test_a_sentinel_is_not_a_reference():
    assert list_references(TreasureItem(design=ItemDesign("gear"), holder="hold")) == []
