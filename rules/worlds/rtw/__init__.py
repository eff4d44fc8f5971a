"""Importer for the workspace files (`.rtw`) of Rogue Trader Generator Tools 2."""
