"""`voidfarer export` and `voidfarer generate --format`."""

import asyncio
import json
import os

import pytest

from bot.cli import files, main
from bot.export.formats import DOCUMENT_FORMATS
from rules.dice import Dice
from rules.worlds import generator, repository
from rules.worlds.records import generate_system_record
from tests.support.archives import parse_archive
from tests.support.documents import list_broken_vault_links, read_vault
from tests.support.pdfs import open_pdf


@pytest.fixture
def run_cli(monkeypatch, tmp_path):
    """Return a function that runs the command, and returns the files of its output directory by name."""
    output_directory = tmp_path / "output"
    monkeypatch.setattr(os, "umask", lambda _: None)
    monkeypatch.setenv("VOIDFARER_DATABASE_URL", f"sqlite:///{tmp_path}/missing.db")

    def run_command(*arguments):
        monkeypatch.setattr("sys.argv", ["voidfarer", *arguments, "--output", str(output_directory)])
        main.main()
        return {path.name: path.read_bytes() for path in sorted(output_directory.iterdir())}

    return run_command


@pytest.fixture
async def run_export(harness, run_cli, monkeypatch):
    """Return an async function that runs `voidfarer export` on the database of a running bot."""

    def save_system(game):
        system = generator.generate_system(Dice("export"), "Hesper")
        system.notes, system.revealed = "A traitor lives here.", True
        repository.save_world_entity(game, system)

    await harness.create_crew(1)
    await harness.edit_game(save_system)
    monkeypatch.setenv("VOIDFARER_DATABASE_URL", harness.database_url)

    def run_command(arguments):
        try:
            return run_cli("export", *arguments)
        except SystemExit as error:
            return error.code

    return lambda *arguments: asyncio.to_thread(run_command, arguments)


def test_the_shell_offers_every_format():
    assert set(main.FORMAT_CHOICES) == set(DOCUMENT_FORMATS)


def test_the_shell_sets_the_paper_size_of_a_pdf_only(run_cli, capsys):
    [content] = run_cli("generate", "ship", "--format", "pdf", "--paper", "Letter").values()
    with open_pdf(content) as pdf:
        assert pdf.get_page_size(0) == (612, 792)
    with pytest.raises(SystemExit):
        run_cli("generate", "ship", "--format", "markdown", "--paper", "a4")
    assert "--paper needs --format pdf" in capsys.readouterr().err


async def test_the_shell_writes_what_discord_sends_and_overwrites_nothing(harness, run_export):
    await run_export("--what", "players")
    written_files = await run_export("the dynasty", "--what", "players")
    name, content = await harness.export_campaign(what="players")
    assert written_files == {name: content, "the-dynasty-players-2.md": content}


async def test_the_shell_writes_a_handout_and_an_import_file(run_export):
    await run_export("--entity", "hesper", "--format", "json")
    written_files = await run_export("--what", "campaign")
    [system] = json.loads(written_files["hesper-gm.json"])["systems"]
    assert system["gm_notes"] == "A traitor lives here."
    assert "system" in {line.get("thing") for line in parse_archive(written_files["the-dynasty.jsonl"])}


async def test_an_unknown_or_ambiguous_name_lists_the_choices(run_export):
    assert "The Dynasty (server" in await run_export("Nowhere")
    assert "Hesper (system)" in await run_export("--entity", "Hesp")
    assert "nothing called “Hesper I”" in await run_export("--entity", "Hesper I", "--what", "players")


def test_a_missing_database_is_not_created(run_cli, tmp_path):
    with pytest.raises(SystemExit, match="there is no database at"):
        run_cli("export")
    assert list(tmp_path.iterdir()) == []


def test_a_seed_gives_the_same_systems_as_a_document_and_as_json(run_cli, monkeypatch, capsys):
    monkeypatch.setattr(files, "PROGRESS_INTERVAL_SECONDS", 0)
    members = read_vault(run_cli("generate", "system", "--seed", "x", "--count", "2", "--format", "vault"))
    dice = Dice("x")
    for name in (generate_system_record(dice)["name"] for _ in range(2)):
        assert {f"Star systems/{name}/{name}.md", f"Images/{name} (chart).jpg"} <= members.keys()
    assert list_broken_vault_links(members) == []
    assert "Generated: 2 of 2" in capsys.readouterr().err


@pytest.mark.parametrize("record_type", ["planet", "ship", "treasure", "creature"])
def test_one_generated_entity_is_a_handout(run_cli, record_type):
    [content] = run_cli("generate", record_type, "--seed", "x", "--format", "markdown").values()
    assert b"Seed: x" in content
    assert b"## Contents" not in content


@pytest.mark.parametrize(
    "arguments",
    [
        ("generate", "system"),
        ("generate", "system", "--format", "vault", "--count", "1001"),
        ("export", "--what", "campaign", "--format", "vault"),
    ],
)
def test_contradictory_arguments_are_rejected(run_cli, arguments):
    with pytest.raises(SystemExit) as exit_info:
        run_cli(*arguments)
    assert exit_info.value.code == 2
