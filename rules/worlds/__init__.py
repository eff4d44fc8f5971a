"""The World Generator: chapter I of Stars of Inequity."""
