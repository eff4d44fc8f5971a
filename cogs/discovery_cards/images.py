"""Images of a site's cards and of the deck, drawn from the players' projection."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFilter

from bot.imaging import (
    BLUE,
    BONE,
    GOLD,
    INK,
    LINE,
    MUTED,
    PANEL,
    RED,
    Colour,
    blend_colours,
    create_starfield,
    draw_text,
)
from bot.imaging.geometry import Box
from bot.imaging.labels import measure_text_width
from cogs.discovery_cards.card_images import BRASS, CRIMSON, SABLE, draw_suit_symbol, get_card_height, render_card
from rules.discovery.cards import RANKS, SUITS, Card, is_black
from rules.discovery.projections import CardSpreadProjection, SiteProjection, VisibleCard, format_percent
from rules.discovery.tables import MAX_DIFFICULTY

WIDTH, HEIGHT, MARGIN = 1200, 680, 56
CARD_AREA_TOP, CARD_AREA_BOTTOM = 128, 556
DRAWN_CARD_WIDTH, MAX_CARD_WIDTH, GAP = 264, 244, 16
THUMBNAIL_SIZE, THUMBNAIL_CARD_WIDTH = 300, 198


def render_site_image(site: SiteProjection) -> Image.Image:
    spread = site.spread
    last_drawn = spread.drawn[-1] if spread.drawn else None
    tint = BLUE if last_drawn is None else _get_glow_colour(last_drawn)
    image = _render_background(tint).copy()
    _draw_header(image, site)
    right = WIDTH - MARGIN
    if last_drawn:
        _draw_last_drawn_card(image, last_drawn, tint)
        right -= DRAWN_CARD_WIDTH + 64
    _draw_card_grid(
        image, spread.in_play, Box(MARGIN, CARD_AREA_TOP, right, CARD_AREA_BOTTOM), is_dimmed=site.stage != "open"
    )
    discarded = [*spread.removed, *spread.drawn[:-1]]
    _draw_footer(image, site, _draw_discarded_cards(image, discarded))
    return image


def render_card_thumbnail(card: Card) -> Image.Image:
    """Return a square image of `card`, because Discord crops thumbnails to a square."""
    left = (THUMBNAIL_SIZE - THUMBNAIL_CARD_WIDTH) // 2
    top = (THUMBNAIL_SIZE - get_card_height(THUMBNAIL_CARD_WIDTH)) // 2
    image = Image.new("RGB", (THUMBNAIL_SIZE, THUMBNAIL_SIZE), INK)
    _draw_highlighted_card(image, card, THUMBNAIL_CARD_WIDTH, left, top, _get_glow_colour(card))
    return image


def render_deck_image(taken_cards: Collection[Card]) -> Image.Image:
    image = create_starfield(WIDTH, 520)
    draw = ImageDraw.Draw(image)
    for row, symbol in enumerate(SUITS):
        for column, rank in enumerate(RANKS):
            left, top, is_taken = 32 + column * 88, 28 + row * 118, rank + symbol in taken_cards
            suit_colour = LINE if is_taken else SABLE if is_black(symbol) else CRIMSON
            draw.rounded_rectangle(
                (left, top, left + 79, top + 109), 9, INK if is_taken else BONE, GOLD if is_taken else BRASS, 2
            )
            draw_text(image, (left + 40, top + 32), rank, 42, GOLD if is_taken else suit_colour)
            draw_suit_symbol(image, (left + 40, top + 79), symbol, 38, suit_colour)
    return image


@lru_cache(maxsize=1)
def _render_background(tint: Colour) -> Image.Image:
    """Return a starfield with concentric rings and a brass frame."""
    image = create_starfield(WIDTH, HEIGHT, tint)
    draw = ImageDraw.Draw(image, "RGBA")
    centre_y = (CARD_AREA_TOP + CARD_AREA_BOTTOM) // 2
    for radius in range(170, 700, 105):
        draw.circle((WIDTH // 2, centre_y), radius, outline=(*tint, 30), width=2)
    draw.rectangle((0, 0, WIDTH, CARD_AREA_TOP - 22), (*INK, 190))
    draw.rectangle((0, CARD_AREA_BOTTOM + 14, WIDTH, HEIGHT), (*INK, 190))
    for y in CARD_AREA_TOP - 22, CARD_AREA_BOTTOM + 14:
        draw.line((14, y, WIDTH - 14, y), (*BRASS, 200), 2)
        for x in 14, WIDTH - 15:
            draw.regular_polygon((x, y, 9), 4, 45, GOLD)
    draw.rectangle((14, 14, WIDTH - 15, HEIGHT - 15), outline=(*BRASS, 200), width=2)
    return image


def _draw_header(image: Image.Image, site: SiteProjection) -> None:
    max_width = WIDTH - 2 * MARGIN - 300
    size = next((size for size in (50, 42) if measure_text_width(site.name, size, "title") <= max_width), 34)
    draw_text(image, (MARGIN, 62), site.name, size, GOLD, typeface="title", anchor="lm", max_width=max_width)
    draw_text(image, (WIDTH - MARGIN - 148, 62), "Difficulty", 30, MUTED, anchor="rm")
    for level in range(MAX_DIFFICULTY):
        draw_suit_symbol(
            image, (WIDTH - MARGIN - 116 + level * 34, 61), "♦", 36, GOLD if level < site.difficulty else LINE
        )


@lru_cache(maxsize=8)
def _render_glow_mask(width: int, blur_radius: int) -> Image.Image:
    """Return a blurred card mask that extends `3 * blur_radius` pixels past each edge.

    It is blurred at quarter size, which is faster and looks the same.
    """
    size = width + 6 * blur_radius, get_card_height(width) + 6 * blur_radius
    mask = Image.new("L", (size[0] // 4, size[1] // 4))
    inset = 3 * blur_radius // 4
    ImageDraw.Draw(mask).rectangle((inset, inset, mask.width - inset, mask.height - inset), 220)
    return mask.filter(ImageFilter.GaussianBlur(blur_radius / 4)).resize(size, Image.Resampling.BILINEAR)


def _draw_card(
    image: Image.Image, card: VisibleCard, width: int, left: int, top: int, *, is_dimmed: bool = False
) -> None:
    face = render_card(card, width)
    image.paste((0, 0, 0), (left - 16, top - 12), _render_glow_mask(width, 6))
    image.paste(face.point(lambda level: level * 45 // 100) if is_dimmed else face, (left, top), face)


def _draw_card_grid(image: Image.Image, cards: Sequence[VisibleCard], box: Box, *, is_dimmed: bool) -> None:
    """Draw `cards` in `box`, using the row count that gives the largest cards."""
    left, top, right, bottom = map(round, box)
    if not cards:
        draw_text(image, ((left + right) / 2, (top + bottom) / 2), "No cards are left", 40, MUTED, typeface="title")
        return

    def get_card_width(row_count: int) -> int:
        max_width = (right - left + GAP) // -(-len(cards) // row_count) - GAP
        return min(MAX_CARD_WIDTH, max_width, ((bottom - top + GAP) // row_count - GAP) * 100 // get_card_height(100))

    row_count = max((1, 2, 3), key=get_card_width)
    width, column_count = get_card_width(row_count), -(-len(cards) // row_count)
    row_height = get_card_height(width) + GAP
    for row in range(row_count):
        row_cards = cards[row * column_count : (row + 1) * column_count]
        x, y = (
            (left + right + GAP - len(row_cards) * (width + GAP)) // 2,
            (top + bottom + GAP - row_count * row_height) // 2,
        )
        for column, card in enumerate(row_cards):
            _draw_card(image, card, width, x + column * (width + GAP), y + row * row_height, is_dimmed=is_dimmed)


def _get_glow_colour(card: Card) -> Colour:
    return GOLD if is_black(card) else RED


def _draw_highlighted_card(image: Image.Image, card: Card, width: int, left: int, top: int, glow: Colour) -> None:
    image.paste(glow, (left - 54, top - 54), _render_glow_mask(width, 18))
    face = render_card(card, width)
    image.paste(face, (left, top), face)


def _draw_last_drawn_card(image: Image.Image, card: Card, glow: Colour) -> None:
    left, top = WIDTH - MARGIN - DRAWN_CARD_WIDTH, CARD_AREA_TOP + 4
    _draw_highlighted_card(image, card, DRAWN_CARD_WIDTH, left, top, glow)
    draw_text(
        image,
        (left + DRAWN_CARD_WIDTH / 2, CARD_AREA_BOTTOM - 18),
        "Drawn",
        34,
        blend_colours(glow, BONE, 0.4),
        typeface="title",
    )


def _draw_discarded_cards(image: Image.Image, cards: Sequence[VisibleCard]) -> int:
    """Draw the out-of-play `cards` at the bottom right, and return the x where the free space ends."""
    if not cards:
        return WIDTH - MARGIN
    spacing = min(58, 300 // len(cards))
    left = WIDTH - MARGIN - 52 - spacing * (len(cards) - 1)
    for index, card in enumerate(cards):
        face = render_card(card, 52)
        image.paste(face, (left + index * spacing, CARD_AREA_BOTTOM + 25), face)
    draw_text(image, (left - 14, CARD_AREA_BOTTOM + 62), "Out", 28, MUTED, anchor="rm")
    return left - 90


def _draw_footer(image: Image.Image, site: SiteProjection, right: int) -> None:
    y = CARD_AREA_BOTTOM + 62
    if site.stage == "open" and site.spread.in_play:
        _draw_odds_bar(image, site.spread, right, y)
        return
    stage_captions = {"exhausted": "The site has given up its secret", "left": "The explorers walked away"}
    colour = GOLD if site.stage == "exhausted" else MUTED
    text = stage_captions.get(site.stage, "Deal afresh, or walk away")
    draw_text(image, (MARGIN, y), text, 36, colour, typeface="title", anchor="lm", max_width=right - MARGIN)


def _draw_odds_bar(image: Image.Image, spread: CardSpreadProjection, right: int, y: int) -> None:
    chance = spread.black_chance
    draw_text(image, (MARGIN, y), f"{format_percent(chance)} black", 40, BONE, typeface="title", anchor="lm")
    left, draw = MARGIN + 270, ImageDraw.Draw(image)
    split_x = left + round((right - left) * chance)
    draw.rectangle((left - 5, y - 17, right + 5, y + 17), PANEL, BRASS, 2)
    for start, end, colour in (left, split_x, GOLD), (split_x, right, CRIMSON):
        if start < end:
            draw.rectangle((start, y - 12, end, y + 12), colour)
    if 0 < chance < 1:
        draw.rectangle((split_x - 2, y - 24, split_x + 2, y + 24), BONE)
