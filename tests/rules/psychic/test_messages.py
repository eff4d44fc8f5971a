"""Astropathic messages."""

import pytest

from rules.campaign import resolution
from rules.campaign.engine import run_scene
from rules.effects import AdvanceDays
from rules.errors import UserError
from rules.psychic import messages
from rules.stations import Station, post_officer
from rules.validation import validate_campaign
from tests.support.dice import ScriptedDice
from tests.support.psykers import create_psyker, enter_system, get_first_test, list_table_rolls


def send_message(game, reach_id, *faces, strength="unfettered", choir_size=None):
    game.dice = ScriptedDice(*faces)
    content = messages.build_content(game, "Footfall", "Send help", reach_id)
    run_scene(game, "Message", messages.build_sending(game, game.crew[0], content, strength, choir_size))
    assert not game.dice.faces


def list_headlines(game):
    return [f"{event.title}: {event.summary}" for event in game.events if event.fact == "headline"]


def pass_days(game, day_count):
    return run_scene(game, "Wait", AdvanceDays(days=day_count, supplied=True))


@pytest.mark.parametrize(
    ("reach_id", "faces", "modifier", "clarity", "day_count"),
    [
        ("orbit", [], 20, 0, 0),
        ("nearby_solar", [5], 10, 0, 0),
        ("distant_solar", [10], 0, 0, 0),
        ("nearby_system", [5, 10], -10, -20, 0),
        ("sub_sector", [5, 5], -20, -40, 0),
        ("sector", [5, 3], -30, -60, 21),
        ("segmentum", [5, 2], -30, -80, 60),
    ],
)
def test_each_reach_has_its_test_clarity_and_time(reach_id, faces, modifier, clarity, day_count):
    game, _ = create_psyker(1)
    send_message(game, reach_id, 1, *faces)
    assert get_first_test(game).target == 70 + modifier
    if day_count:
        pass_days(game, day_count - 1)
        assert not list_headlines(game)
        assert validate_campaign(game) == []
        pass_days(game, 1)
    faint_text = f" It is faint: {clarity} to understand." * bool(clarity)
    assert list_headlines(game) == [f"An astropathic message reaches Footfall: “Send help”{faint_text}"]
    assert not game.entities.find_all(messages.AstropathicMessage)


def test_a_failed_test_sends_nothing():
    game, _ = create_psyker(1)
    send_message(game, "sector", 41)
    assert (messages.list_messages_in_transit(game), list_headlines(game)) == ([], [])


def test_a_choir_adds_psy_rating_and_danger():
    game, _ = create_psyker(1)
    send_message(game, "orbit", 1, 60, 9, strength="push1", choir_size=2)
    assert get_first_test(game).target == 45 + 5 * 8 + 20
    assert list_table_rolls(game) == [(60 + 5 + 20 - 10, "Perils of the Warp"), (9 + 20 - 10, "Soul Sear")]


def test_a_becalmed_system_weakens_and_delays_a_message():
    game, _ = create_psyker(1)
    enter_system(game, "warp-stasis", "becalmed")
    send_message(game, "sector", 1, 1, 3)
    assert get_first_test(game).target == 45 + 5 * 2 - 30
    assert messages.list_messages_in_transit(game)[0].arrival_day == 42


@pytest.mark.parametrize(("roll", "is_received"), [(20, True), (21, False)])
def test_the_posted_astropath_receives_a_secret_message(roll, is_received):
    game, _ = create_psyker()
    officer = game.crew[1]
    officer.profile.skills = ["Psyniscience"]
    post_officer(game, Station.ASTROPATH, officer)
    game.dice, content = ScriptedDice(1, 1), messages.build_content(game, "Zq", "Zq text", "sector")
    run_scene(game, "Message", messages.build_incoming(game, content, 10, "meditating"))
    scene = pass_days(game, 7)
    assert scene.waiting[0].only == [officer.id]
    resolution.roll_check(game, scene, scene.waiting[0], "Psyniscience", officer, roll=roll)  # 30 + 10 - 20
    assert any("Zq" in event.model_dump_json() for event in game.events if not event.secret) == is_received


def test_secret_incoming_messages_do_not_count_against_the_outgoing_limit():
    game, _ = create_psyker(1)
    content = messages.MessageContent(correspondent="Zqsender", text="Zqtext", reach="sector", is_incoming=True)
    for _ in range(messages.MAX_MESSAGES_IN_TRANSIT):
        game.entities.add(messages.AstropathicMessage(content=content, arrival_day=99))
    send_message(game, "sector", 1, 1, 1)
    assert len(messages.list_messages_in_transit(game)) == messages.MAX_MESSAGES_IN_TRANSIT + 1


def test_messages_in_transit_are_limited():
    game, _ = create_psyker(1)
    for _ in range(messages.MAX_MESSAGES_IN_TRANSIT):
        send_message(game, "sector", 1, 1, 1)
    with pytest.raises(UserError, match="no more messages"):
        send_message(game, "sector")
