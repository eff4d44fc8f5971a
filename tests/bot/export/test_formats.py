"""The Markdown, vault, Foundry and JSON renderers: users' text, links, file names and splitting."""

import html
import io
import json
import random
import re
import unicodedata
import zipfile
from itertools import combinations

import pytest
from markdown_it import MarkdownIt
from PIL import Image

from bot.export.document import BulletList, DocumentSection, Figure, Heading, MapEdge, MapNode, Paragraph, Span, Table
from bot.export.screen_blocks import convert_to_blocks
from bot.export.zip_parts import FileNameAllocator
from bot.ui import ImageSpec
from tests.support.documents import create_document, list_broken_vault_links, read_vault, render_document

MARKUP_TEXTS = [
    "**bold** _it_ ~~gone~~ `code` ||spoiler||",
    "# heading", "> quote", "- item", "+ item", "1. item", "2) item", "---", "===", "-# small",
    "[link](target) ![image](x.png) [[Note]] ![[Note]] [[/r 1d100]] @UUID[Actor.a]{b}",
    "<script>alert(1)</script> <@123> &amp; &#35;",
    "#tag $x$ ==mark== %%comment%% ^block",
    "back\\slash \\* a|b trailing\\",
]  # fmt: skip


def build_text_section(text):
    blocks = [*convert_to_blocks(text, t"- {text}"), Heading(text), Table([text], [[(Span(text),)]])]
    return DocumentSection("a", "npc", text, blocks)


def build_noise_figure(seed):
    image = Image.frombytes("L", (200, 200), random.Random(seed).randbytes(40_000))
    return Figure(ImageSpec(lambda: image, "Noise"), "portrait")


def build_linked_sections(section_count):
    """Return a ring of sections, each with a link to the next and an image of about 25 kB."""
    return [
        DocumentSection(
            str(index),
            "world",
            f"World {index}",
            [Paragraph((Span("Next", target_id=str((index + 1) % section_count)),)), build_noise_figure(index)],
            build_record=lambda index=index: {"name": f"World {index}", "description": "x" * 20_000},
        )
        for index in range(section_count)
    ]


@pytest.mark.parametrize("text", MARKUP_TEXTS)
def test_screen_text_converts_to_plain_spans(text):
    assert list(convert_to_blocks(text, t"- **{text}**")) == [
        Paragraph((Span(text),)),
        BulletList([(Span(text, bold=True),)]),
    ]


def test_equal_names_are_linked_in_order():
    [block] = convert_to_blocks(t"- **Belt**", t"- **Belt**", t"- **Belt**", links=[("Belt", "a"), ("Belt", "b")])
    assert [span.target_id for [span] in block.items] == ["a", "b", ""]


@pytest.mark.parametrize("text", MARKUP_TEXTS)
@pytest.mark.parametrize("format_name", ["markdown", "vault"])
def test_users_text_is_not_markdown(format_name, text):
    files = render_document(create_document(build_text_section(text), title=text, is_handout=True), format_name)
    [content] = (read_vault(files) if format_name == "vault" else files).values()
    markdown = content.decode().partition("\n---\n")[2] if format_name == "vault" else content.decode()
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    inline_tokens = [[child for child in token.children if child.content] for token in tokens if token.children]
    assert {child.type for children in inline_tokens for child in children} == {"text"}
    # The paragraph, list item, heading, header and cell, and the Markdown file's title.
    expected_count = 5 + (format_name == "markdown")
    assert ["".join(child.content for child in children) for children in inline_tokens].count(text) == expected_count
    assert not re.search(r"\[\[|==|%%|(?<!\\)(?:\$|#\w)", markdown)  # Obsidian's own markup


@pytest.mark.parametrize("text", MARKUP_TEXTS)
def test_users_text_is_not_html_or_a_foundry_link(text):
    [content] = render_document(create_document(build_text_section(text), is_handout=True), "foundry").values()
    [page] = json.loads(content)["pages"]
    markup = page["text"]["content"]
    assert set(re.findall(r"<(\w+)", markup)) == {"p", "ul", "li", "h3", "table", "thead", "tbody", "tr", "th", "td"}
    assert not re.search(r"\[\[|@\w+\[", html.unescape(markup))
    assert html.unescape(markup).replace("\u2060", "").count(text) == 5


def test_markdown_links_point_at_their_own_heading():
    sections = [DocumentSection(key, "world", "Same name", []) for key in "ab"]
    links = Paragraph((Span("first", target_id="a"), Span(" "), Span("second", target_id="b")))
    text = render_document(create_document(*sections, DocumentSection("c", "npc", "Vask", [links])), "markdown")[
        "test.md"
    ]
    assert b"[first](#same-name) [second](#same-name-1)" in text
    assert b"## Contents\n\n- [Chapter](#chapter)\n  - [Same name](#same-name)\n" in text


HOSTILE_TITLES = [
    "CON", "con.txt", "Com1", "LPT¹", "nul ", "..", ".hidden", "end.", "a/b", "a\\b", "a:b", "A B", "a b", "a  b",
    "a b 2",
    "Café", "Cafe\u0301", "CAFÉ", "Straße", "STRASSE", "[[x]]", "x#y^z|w", "?*", "", "\u202e\x00", "星" * 80, "星" * 81,
    "Contents", "%%",
]  # fmt: skip


def test_file_names_are_safe_and_distinct_on_every_file_system():
    allocator = FileNameAllocator()
    names = [allocator.allocate_name(title) for title in HOSTILE_TITLES * 2]
    assert len({unicodedata.normalize("NFD", name).casefold() for name in names}) == len(names)
    unsafe_pattern = r'(?i)[\x00-\x1f\\/:*?"<>|#^\[\]%]|^[. ]|[. ]$|^$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)'
    assert [name for name in names if re.search(unsafe_pattern, name) or len(name.encode()) > 200] == []


def test_every_vault_link_resolves_whatever_the_titles():
    links = [(Span(title or "x", target_id=str(index)),) for index, title in enumerate(HOSTILE_TITLES)]
    blocks = [BulletList(links), Table(["Name"], [[link] for link in links])]
    sections = [
        DocumentSection(
            str(index), "world", title, blocks, parent_id="0" * bool(index), properties={"link": links[index][0]}
        )
        for index, title in enumerate(HOSTILE_TITLES)
    ]
    members = read_vault(render_document(create_document(*sections), "vault"))
    assert len(members) == len(HOSTILE_TITLES) + 1
    assert list_broken_vault_links(members) == []


def test_the_star_map_is_a_canvas_whose_nodes_do_not_overlap():
    nodes, edges = [MapNode("a", 0, 0), MapNode("b", 0.5, 0.87), MapNode("c", 1, 0)], [MapEdge("a", "b", "5 days")]
    figure = Figure(build_noise_figure(0).image, "star map", nodes, edges)
    systems = [DocumentSection(key, "system", key.upper(), []) for key in "abc"]
    members = read_vault(
        render_document(create_document(DocumentSection("map", "map", "Map", [figure]), *systems), "vault")
    )
    canvas = json.loads(members["Map (star map).canvas"])
    assert list_broken_vault_links(members) == []
    assert [(edge["fromNode"], edge["toNode"], edge["label"]) for edge in canvas["edges"]] == [("a", "b", "5 days")]
    for first, second in combinations(canvas["nodes"], 2):
        assert abs(first["x"] - second["x"]) > first["width"] or abs(first["y"] - second["y"]) > first["height"]


def test_a_large_vault_is_split_into_parts_that_together_resolve():
    files = render_document(create_document(*build_linked_sections(12)), "vault", max_file_bytes=100_000)
    members = read_vault(files)
    assert list(files)[:2] == ["test-part-1.zip", "test-part-2.zip"]
    assert max(map(len, files.values())) <= 100_000
    assert (len(members), list_broken_vault_links(members)) == (25, [])


def test_a_large_journal_is_split_and_links_only_within_a_part():
    files = render_document(create_document(*build_linked_sections(12)), "foundry", max_file_bytes=100_000)
    journals = [json.loads(content) for content in files.values()]
    assert len(files) > 1
    assert max(map(len, files.values())) <= 100_000
    page_names = [page["name"] for journal in journals for page in journal["pages"]]
    assert page_names == ["Contents", *(f"World {index}" for index in range(12))]
    for journal in journals:
        linked_ids = set(re.findall(r"@UUID\[\.(\w+)\]", json.dumps(journal)))
        assert linked_ids <= {page["_id"] for page in journal["pages"]}
    assert "@UUID" in json.dumps(journals[0])


def test_large_json_is_split_between_records():
    files = render_document(create_document(*build_linked_sections(12)), "json", max_file_bytes=100_000)
    names = [record["name"] for content in files.values() for record in json.loads(content)["planets"]]
    assert (len(files), names) == (3, [f"World {index}" for index in range(12)])
    assert max(map(len, files.values())) <= 100_000


def test_foundry_files_have_the_fields_of_its_version_12_schema():
    """The field names and constraints are those of foundry-vtt-types 12.331.5."""
    rows = [[(Span("1–7"),), (Span("Calm"),)], [(Span("8–10"),), (Span("<Storm>"),)]]
    table = Table(["1d10", "Result"], rows, "1d10", [(1, 7), (8, 10)])
    files = render_document(create_document(DocumentSection("a", "table", "Omens", [table])), "foundry")
    journal = json.loads(files["test-journal.json"])
    assert (set(journal), journal["_stats"]) == ({"name", "pages", "_stats"}, {"coreVersion": "12.331"})
    for page in journal["pages"]:
        assert set(page) == {"_id", "name", "type", "title", "text", "ownership", "sort"}
        assert re.fullmatch("[a-zA-Z0-9]{16}", page["_id"])
        assert (page["type"], page["text"]["format"], page["title"]) == ("text", 1, {"show": True, "level": 1})
    with zipfile.ZipFile(io.BytesIO(files["test-tables.zip"])) as archive:
        roll_table = json.loads(archive.read("Omens.json"))
    assert (roll_table["name"], roll_table["formula"]) == ("Omens", "1d10")
    assert [(row["type"], row["text"], row["range"], row["weight"]) for row in roll_table["results"]] == [
        ("text", "Calm", [1, 7], 7),
        ("text", "&lt;Storm&gt;", [8, 10], 3),
    ]
