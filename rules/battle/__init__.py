"""Void battles on a grid of Void Units. Other features start one through `rules.battle.setup`."""
