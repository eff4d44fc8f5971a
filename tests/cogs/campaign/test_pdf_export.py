"""PDF books and handouts of a real campaign."""

import pytest

from bot.cli.files import run_to_completion
from bot.export.gazetteer import GazetteerChapter, build_gazetteer, build_handout
from bot.export.rendering import RenderOptions
from bot.export.writers import load_entity_index, render_document_files
from tests.support.campaigns import populate_campaign
from tests.support.pdfs import list_bookmarks, list_layout_faults, measure_ink_coverage, open_pdf

A4_WIDTH, LETTER_WIDTH = 595, 612
MAX_MEAN_INK_COVERAGE, MAX_PAGE_INK_COVERAGE = 0.08, 0.2  # a page of dense black text is about 0.1


def get_page_width(content):
    with open_pdf(content) as pdf:
        return round(pdf.get_page_size(0)[0])


async def render_pdf(document, paper_size):
    [file] = await render_document_files(document, "pdf", RenderOptions("test", 10 << 20, paper_size))
    return file.content


@pytest.mark.parametrize(("paper_size", "include_secrets"), [("a4", True), ("letter", False)])
async def test_a_campaigns_book_and_handouts_have_no_layout_fault(harness, paper_size, include_secrets):
    await populate_campaign(harness)
    registry = harness.bot.registry
    index = await load_entity_index(harness.bot.repository, (await harness._load_campaign()).campaign_id)
    with registry.set_active():
        document = run_to_completion(build_gazetteer(registry, index, include_secrets=include_secrets))
        game = index.create_game()
        entities = [
            game.entities.require(chapter.entity_type, entity_ids[-1])
            for chapter in registry.list_declarations(GazetteerChapter)
            if (entity_ids := index.get_ids(chapter.entity_type.kind))
        ]
        handouts = [build_handout(registry, game, entity, include_secrets=include_secrets) for entity in entities]
    book = await render_pdf(document, paper_size)
    assert list_layout_faults(book) == []
    assert {entry.title for entry in document.outline.values()} <= {title for _, title, _ in list_bookmarks(book)}
    coverages = measure_ink_coverage(book)
    assert max(coverages) < MAX_PAGE_INK_COVERAGE
    assert sum(coverages) / len(coverages) < MAX_MEAN_INK_COVERAGE
    assert sum(map(bool, handouts)) >= 8
    for handout in filter(None, handouts):
        assert list_layout_faults(await render_pdf(handout, paper_size)) == [], handout.title


@pytest.mark.parametrize(
    ("options", "expected_width"),
    [
        ({"format": "pdf"}, A4_WIDTH),
        ({"format": "pdf", "paper": "letter"}, LETTER_WIDTH),
        ({"paper": "letter"}, LETTER_WIDTH),
    ],
)
async def test_the_export_command_sets_the_paper_size(harness, options, expected_width):
    await harness.create_crew(1)
    name, content = await harness.export_campaign(**options)
    assert (name, get_page_width(content)) == ("the-dynasty-gm.pdf", expected_width)


@pytest.mark.parametrize("options", [{"format": "vault"}, {"what": "campaign"}])
async def test_a_paper_size_is_rejected_for_other_formats(harness, options):
    await harness.create_crew(1)
    reply = await harness.gm.run_command("campaign export", paper="a4", **options)
    assert reply.is_private
    assert "Only a PDF has a paper size" in reply.text


async def test_a_handout_is_a_pdf_and_keeps_its_paper_size(harness):
    async def read_page_width(button_label):
        [content] = (await (await harness.gm.press_button(button_label)).messages[0].read_attachments()).values()
        return get_page_width(content)

    await harness.create_crew(1)
    await harness.gm.run_command("explore system", name="Hesper")
    assert await read_page_width("Export") == A4_WIDTH
    assert await read_page_width("Use Letter paper") == LETTER_WIDTH
    await harness.gm.select_option("Markdown")
    [content] = (await (await harness.gm.select_option("PDF")).messages[0].read_attachments()).values()
    assert get_page_width(content) == LETTER_WIDTH
    assert await read_page_width("Use A4 paper") == A4_WIDTH
