"""No format of the players' exports contains a secret or depends on one. The crawl covers the documents themselves."""

import io
import re
import zipfile
from unittest.mock import patch

import pytest
from PIL import Image

from bot import imaging
from bot.cli.files import run_to_completion
from bot.db.campaigns import list_playable_campaigns
from bot.db.repository import Repository
from bot.export.formats import DOCUMENT_FORMATS
from bot.export.gazetteer import build_gazetteer
from bot.export.writers import load_entity_index
from tests.support.documents import list_broken_vault_links, read_vault, render_document
from tests.support.features import load_registry
from tests.support.pdfs import extract_pdf_text
from tests.visibility.inventory import find_markers


async def load_document(url, campaign_name, *, include_secrets):
    repository = Repository(url)
    try:
        campaigns = await list_playable_campaigns(repository)
        indexes = [await load_entity_index(repository, row.id) for row in campaigns if row.name == campaign_name]
    finally:
        await repository.close()
    [index] = [index for index in indexes if index.get_ids("colony")]  # another guild's campaign has the same name
    return run_to_completion(build_gazetteer(load_registry(), index, include_secrets=include_secrets))


def extract_text(name, content):
    """Return the name, text and metadata of a file. Encoded pixels are left out, since they can spell a marker."""
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            texts = [
                extract_text(info.filename, archive.read(info)) + repr(info.comment) for info in archive.infolist()
            ]
            return "\n".join([name, repr(archive.comment), *texts])
    if name.endswith(".pdf"):
        return f"{name}\n{extract_pdf_text(content)}"
    if name.endswith(".jpg"):
        return f"{name}\n{Image.open(io.BytesIO(content)).info}"
    return f"{name}\n{re.sub(r'base64,[\w+/=]*', '', content.decode())}"


def render_and_extract(document, format_name):
    """Return the files of `document`, and their text with the text drawn on their images."""
    with patch.object(imaging, "_render_text_mask", wraps=imaging._render_text_mask) as text_spy:
        files = render_document(document, format_name)
    texts = [*(extract_text(*file) for file in files.items()), *(call.args[0] for call in text_spy.call_args_list)]
    return files, "\n".join(texts)


@pytest.mark.parametrize("format_name", DOCUMENT_FORMATS)
async def test_players_files_have_no_marker_and_equal_the_variants(scenarios, format_name):
    scenario = scenarios["orbit"]
    name = scenario.game.campaign.name
    files, text = render_and_extract(await load_document(scenario.url, name, include_secrets=False), format_name)
    assert "Aurelia" in text
    assert not find_markers(text)
    variant_files = render_document(await load_document(scenario.variant_url, name, include_secrets=False), format_name)
    assert [name for name, content in files.items() if variant_files[name] != content] == []


@pytest.mark.parametrize("format_name", DOCUMENT_FORMATS)
async def test_the_search_finds_markers_in_the_gms_files(scenarios, format_name):
    document = await load_document(scenarios["orbit"].url, scenarios["orbit"].game.campaign.name, include_secrets=True)
    files, text = render_and_extract(document, format_name)
    assert {"zqsystem", "zqnotes"} <= find_markers(text)
    if format_name == "vault":
        assert list_broken_vault_links(read_vault(files)) == []
