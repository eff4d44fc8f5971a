"""Endeavours and Achievement Points, and the dynasty's standing, favours and colony grants."""
