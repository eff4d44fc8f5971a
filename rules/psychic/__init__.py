"""Psychic powers, Psychic Phenomena, Perils of the Warp and astropathic messages."""
