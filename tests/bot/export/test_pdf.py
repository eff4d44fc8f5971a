"""The PDF renderer, on synthetic documents. Every file is read back with PDFium."""

import io
import re
import tempfile
from random import Random

import pytest
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from bot.export.document import BulletList, DocumentSection, Figure, Heading, Paragraph, Score, Span, StatBlock, Table
from bot.export.pdf import styles, volumes
from bot.export.rendering import RenderOptions
from bot.ui import ImageSpec
from tests.support.documents import create_document
from tests.support.pdfs import (
    extract_pdf_text,
    list_bookmarks,
    list_layout_faults,
    list_links,
    list_page_texts,
    open_pdf,
)


def render_volumes(document, paper_size="a4", max_file_bytes=10 << 20):
    steps = volumes.render_pdf_files(document, RenderOptions("test", max_file_bytes, paper_size))
    return {file.name: file.content for file in steps if file}


def render_pdf(*sections, paper_size="a4", **document_fields):
    return render_volumes(create_document(*sections, **document_fields), paper_size)["test.pdf"]


def create_paragraph(text, style="body"):
    return Paragraph((Span(text),), style)


def create_noise_figure(seed, kind="chart", size=(300, 200)):
    pixels = Random(seed).randbytes(size[0] * size[1] * 3)
    return Figure(ImageSpec(lambda: Image.frombytes("RGB", size, pixels), "Noise"), kind)


def create_random_sections(rng):
    def create_spans(max_word_count):
        return (Span(" ".join("lorem"[: rng.randint(1, 5)] * 2 for _ in range(rng.randint(1, max_word_count)))),)

    def create_block():
        column_count = rng.randint(1, 7)
        rows = [[create_spans(rng.choice([1, 3, 20])) for _ in range(column_count)] for _ in range(rng.randint(1, 12))]
        return rng.choice(
            [
                Paragraph(create_spans(120), rng.choice(["body", "note", "quote"])),
                Paragraph(create_spans(10)),
                BulletList([create_spans(20) for _ in range(rng.randint(1, 8))]),
                Table(["Header"] * column_count, rows),
                StatBlock([Score("Manoeuvrability", "145", "8, ×2")] * rng.randint(1, 9), [create_spans(30)]),
                create_noise_figure(0, rng.choice(["chart", "portrait"]), (rng.choice([200, 900]), 500)),
            ]
        )

    for index in range(14):
        blocks = [create_block()]
        for _ in range(rng.randint(0, 3)):
            blocks += [Heading("Subheading"), create_block()]
        yield DocumentSection(f"s{index}", "world", f"Title {index}", blocks, f"s{index // 4 * 4}" if index % 4 else "")


@pytest.mark.parametrize("seed", range(6))
def test_random_documents_have_no_layout_fault(seed):
    sections = create_random_sections(Random(seed))
    content = render_pdf(*sections, paper_size=["a4", "letter"][seed % 2], is_handout=seed % 3 == 0)
    assert list_layout_faults(content) == []


def test_the_layout_check_detects_each_fault():
    canvas = Canvas(io.BytesIO())
    canvas.setFont(styles.load_font(styles.TITLE_FONT).fontName, 12)
    for x, y, text in ((540, 700, "Too wide"), (60, 600, "One"), (62, 600, "Two"), (60, 500, "A 星")):
        canvas.drawString(x, y, text)
    kinds = {fault.partition(" on page")[0] for fault in list_layout_faults(canvas.getpdfdata())}
    assert kinds == {"overflow", "overlap", "missing glyph", "orphaned heading"}


@pytest.mark.parametrize(("paper_size", "expected_size"), [("a4", (595.28, 841.89)), ("letter", (612, 792))])
def test_pages_have_the_paper_size(paper_size, expected_size):
    with open_pdf(render_pdf(paper_size=paper_size)) as pdf:
        assert pdf.get_page_size(0) == pytest.approx(expected_size, abs=0.01)


def create_section_with_text(text):
    spans = (Span(text),)
    blocks = [
        Heading(text),
        Paragraph((Span(text, bold=True), Span(" "), Span(text, italic=True))),
        BulletList([spans]),
        Table([text, "B"], [[spans, spans]]),
        StatBlock([Score("WS", text, "3"), Score("BS", "30")], [spans]),
        create_paragraph("End"),
    ]
    return DocumentSection("a", "item", text, blocks)


@pytest.mark.parametrize(
    "text",
    ["<b>x</b> &amp;", '<img src="x.png"/>', ") Tj ET (\\", "%PDF {x} #x $x$", "Żółć Ærø Кузнец Ωμέγα"],
)
def test_text_is_printed_verbatim(text):
    content = render_pdf(create_section_with_text(text), title=text)
    assert list_page_texts(content)[-1].count(text) == 11  # ten in the section and one in the running head
    assert list_bookmarks(content)[-1][1] == text
    assert list_layout_faults(content) == []


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("Port 星の 港 Nine", "Port […] Nine"),
        ("🚀 Swift 👩‍🚀 Hope", "Swift Hope"),
        ("𝕭𝖔𝖑𝖉 Ｗｉｄｅ", "Bold Wide"),
        ("a\u202eb\x00c\u200bd", "abcd"),
        ("🚀", "[…]"),
    ],
)
def test_characters_without_glyphs_are_replaced(text, expected_text):
    content = render_pdf(create_section_with_text(text), title=text)
    assert expected_text in list_page_texts(content)[0]
    assert list_layout_faults(content) == []


@pytest.mark.parametrize("is_handout", [False, True])
@pytest.mark.parametrize("text", ["W" * 200, "Wide name " * 20])
def test_long_words_and_names_wrap(text, is_handout):
    content = render_pdf(create_section_with_text(text), title=text + "!", is_handout=is_handout)
    assert list_layout_faults(content) == []
    assert text.replace(" ", "") in "".join(list_page_texts(content)).replace(" ", "")


def test_a_table_repeats_its_header_and_splits_a_row_that_is_taller_than_a_page():
    words = [f"w{index}" for index in range(4000)]
    table = Table(["Roll", "Result"], [[(Span("1"),), (Span(" ".join(words)),)]])
    content = render_pdf(DocumentSection("a", "table", "Test", [table]), is_handout=True)
    page_texts = list_page_texts(content)
    assert len(page_texts) > 1
    assert all("Roll Result" in text for text in page_texts)
    assert re.findall(r"w\d+", " ".join(page_texts)) == words
    assert list_layout_faults(content) == []


def create_linked_sections(count, figure_count=0):
    for index in range(count):
        next_index = (index + 1) % count
        link = Paragraph((Span(f"Next{next_index}", target_id=f"s{next_index}"),))
        yield DocumentSection(f"s{index}", "system", f"System {index}", [create_paragraph(f"Body{index}."), link])
        figures = [create_noise_figure(f"{index} {number}") for number in range(figure_count)]
        yield DocumentSection(
            f"w{index}", "world", f"World {index}", [create_paragraph("x " * 90), *figures], f"s{index}"
        )


def test_contents_bookmarks_and_links_lead_to_the_right_pages():
    content = render_pdf(*create_linked_sections(70))
    page_texts, links, bookmarks = list_page_texts(content), list_links(content), list_bookmarks(content)
    assert bookmarks[1][1:] == ("Chapter", 3)  # after a cover and two pages of contents
    for index in range(70):
        [page_index] = [number for number, text in enumerate(page_texts) if f"Body{index}." in text]
        [link_index] = [number for number, (_, text, _) in enumerate(links) if text == f"System {index}"]
        assert links[link_index + 1][1:] == (str(page_index + 1), page_index)  # the number in the contents list
        assert f"{page_index + 1} Test Chapter" in page_texts[page_index]  # the footer and header
        assert (1, f"System {index}", page_index) in bookmarks
        assert [target for _, text, target in links if text in {f"Next{index}", f"System {index}"}] == [page_index] * 2


@pytest.mark.parametrize("is_estimate_too_low", [False, True])
def test_a_large_book_is_split_into_whole_volumes(is_estimate_too_low, monkeypatch):
    if is_estimate_too_low:
        monkeypatch.setattr(volumes, "estimate_file_bytes", lambda _: 0)
    files = render_volumes(create_document(*create_linked_sections(12, figure_count=2)), max_file_bytes=300_000)
    assert len(files) > 2
    assert list(files) == [f"test-part-{number}.pdf" for number in range(1, len(files) + 1)]
    titles = []
    for number, content in enumerate(files.values(), 1):
        page_texts, bookmarks = list_page_texts(content), list_bookmarks(content)
        assert len(content) <= 300_000
        assert f"Volume {number}" in page_texts[0]
        assert [title.split()[0] for _, title, _ in bookmarks[:3]] == ["Contents", "Chapter", "System"]
        assert all(0 <= target < len(page_texts) for _, _, target in list_links(content))
        titles += [title for _, title, _ in bookmarks[2:]]
    assert titles == [f"{kind} {index}" for index in range(12) for kind in ("System", "World")]


def test_a_system_that_is_larger_than_a_volume_is_split_between_its_worlds():
    worlds = [DocumentSection(f"w{n}", "world", f"World {n}", [create_noise_figure(n)], "s") for n in range(12)]
    files = render_volumes(
        create_document(DocumentSection("s", "system", "System", []), *worlds), max_file_bytes=200_000
    )
    titles = [title for content in files.values() for _, title, _ in list_bookmarks(content) if "World" in title]
    assert len(files) > 1
    assert titles == [world.title for world in worlds]


def test_every_page_of_the_gms_copy_has_the_warning():
    sections = list(create_linked_sections(12))
    assert all("It holds secrets." in text for text in list_page_texts(render_pdf(*sections, has_secrets=True)))
    assert "secrets" not in extract_pdf_text(render_pdf(*sections))


def test_the_output_is_reproducible_and_leaves_no_temporary_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    sections = list(create_linked_sections(2, figure_count=1))
    assert render_pdf(*sections) == render_pdf(*sections)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("has_world", "expected_image_count"), [(False, 0), (True, 1)])
def test_a_book_omits_the_chart_of_a_system_with_no_known_part(has_world, expected_image_count):
    system = DocumentSection("s", "system", "System", [create_noise_figure(0), create_paragraph("Text")])
    content = render_pdf(system, *[DocumentSection("w", "world", "World", [], "s")] * has_world)
    assert content.count(b"/Subtype /Image") == expected_image_count
