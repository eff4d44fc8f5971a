from rules.dice import Dice
from rules.worlds import deposits, features, generator
from rules.worlds.models import SystemFeature
from rules.worlds.repository import PlaceLocation, save_world_entity
from tests.support.factories import create_game


def iter_ruin_places(kind):
    for seed in range(150):
        system = generator.generate_system(Dice(seed))
        system.places, system.features = [], [SystemFeature(type="ruined-empire", effects=["xenos-empire"])]
        features.apply_features(Dice(seed), system, system.features)
        yield from (place for place in system.places if place.kind == kind)


def test_graveyard_keeps_its_resource_count_and_abundance():
    graveyards = list(iter_ruin_places("starship-graveyard"))
    assert {len(place.deposits) for place in graveyards} == set(range(3, 13))  # 1d10+2
    for place in graveyards:
        (deposit,) = (deposit for deposit in place.deposits if deposit.added_by == "ruined-empire")
        assert 6 <= deposit.shifts["ruined-empire"] <= 15  # 1d10+5
        assert 27 <= deposit.abundance - deposit.shifts["ruined-empire"] <= 45  # 25+2d10


def test_station_keeps_its_resource_count():
    assert {len(place.deposits) for place in iter_ruin_places("derelict-station")} == {1, 2, 3, 4}  # 1d5-1


def test_deposit_found_in_a_graveyard_uses_its_abundance():
    game, system = create_game(), generator.generate_system(Dice(0))
    system.places = [next(iter_ruin_places("starship-graveyard"))]
    location = PlaceLocation(save_world_entity(game, system), system.places[0])
    assert all(27 <= deposits.add_deposit(game, location, "ruins").abundance <= 45 for _ in range(10))
