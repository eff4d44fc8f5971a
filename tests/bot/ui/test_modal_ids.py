"""Modals with different content have different ids, and every id still names its control."""

import pytest

from bot.core.custom_id import CustomId, parse_custom_id
from bot.ui import ModalSpec, TextField, renderer

CONTROL_ID = "1|site.rename|0123456789ab|7|a|b"


def build_id(*fields, title="Form", control_id=CONTROL_ID):
    return renderer.render_modal(ModalSpec(None, title, fields), lambda _: control_id).custom_id


async def test_the_id_depends_on_the_title_fields_and_values_and_on_nothing_else():
    name = TextField("name", "Name")
    ids = [
        build_id(name),
        build_id(name, title="Other"),
        build_id(name, TextField("notes", "Notes")),
        build_id(TextField("name", "Label")),
        build_id(TextField("name", "Name", "Aurelia")),
    ]
    assert len(set(ids)) == len(ids)
    assert build_id(name) == ids[0]


async def test_an_id_parses_the_same_with_or_without_its_digest():
    expected = CustomId("site.rename", "0123456789ab", 7, "a|b")
    assert parse_custom_id(build_id(TextField("name", "Name"))) == parse_custom_id(CONTROL_ID) == expected


@pytest.mark.parametrize("length", [92, 95, 99])
async def test_a_long_id_stays_within_discords_limit(length):
    control_id = CONTROL_ID.ljust(length, "x")
    modal_id = build_id(TextField("name", "Name"), control_id=control_id)
    assert len(modal_id) == 100
    assert parse_custom_id(modal_id) == parse_custom_id(control_id)
