"""Handlers run once, yield to the event loop, and receive sanitized text."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core import time_slice
from bot.db.cache import ReadCache
from rules.sector.models import SectorWorld
from rules.text import sanitize_text
from rules.unit_of_work import UnitOfWork


async def test_a_handler_that_loads_several_times_runs_once(harness, monkeypatch):
    await harness.create_crew(1)
    await harness.gm.run_command("explore system", name="Aurelia")
    repository, dice_factory = harness.bot.repository, harness.bot.executor.dice_factory
    load_missing, requests, seeds = repository.load_missing, [], []
    monkeypatch.setattr(repository, "_cache", ReadCache())
    monkeypatch.setattr(
        repository,
        "load_missing",
        lambda loaded_campaign, request: requests.append(request) or load_missing(loaded_campaign, request),
    )
    monkeypatch.setattr(harness.bot.executor, "dice_factory", lambda seed: seeds.append(seed) or dice_factory(seed))
    reply = await harness.gm.run_command("sector generate", systems=6)
    assert "6 systems were added" in reply.text
    assert len(requests) > 1
    assert len(seeds) == 1


async def test_other_tasks_run_between_the_steps_of_a_long_handler(harness, monkeypatch):
    await harness.create_crew(1)
    monkeypatch.setattr(time_slice, "TIME_SLICE_SECONDS", -1)
    monkeypatch.setattr(time_slice, "PAUSE_SECONDS", 0)
    add, order = UnitOfWork.add, []

    def add_and_schedule(entities, entity):
        order.append("handler")
        asyncio.get_running_loop().call_soon(order.append, "other task")
        return add(entities, entity)

    monkeypatch.setattr(UnitOfWork, "add", add_and_schedule)
    await harness.gm.run_command("sector generate", systems=6)
    assert order[:12] == ["handler", "other task"] * 6


@pytest.mark.parametrize(
    "character", ["\0", "\ud800", "\u202e", "\x1b"], ids=["nul", "surrogate", "override", "escape"]
)
async def test_unsafe_characters_are_removed_from_options_and_suggestions(harness, character):
    await harness.gm.run_command("explore planet", name="Solace")
    assert next(iter(await harness.gm.get_suggestions("explore show", "name", f"Sol{character}ace"))).startswith(
        "Solace"
    )
    await harness.gm.run_command("sector world", name=f"Sol{character}ace", armoury=100)
    assert len((await harness.load_game()).entities.find_all(SectorWorld)) == 1


@given(st.text(st.characters()))
def test_sanitized_text_is_storable_and_stable(text):
    sanitized = sanitize_text(text)
    assert b"\0" not in sanitized.encode()
    assert sanitize_text(sanitized) == sanitized


def test_sanitizing_keeps_joiners_tabs_and_line_breaks():
    assert sanitize_text("می\u200cخواهم\t👩\u200d🚀\r\nb\rc") == "می\u200cخواهم\t👩\u200d🚀\nb\nc"
