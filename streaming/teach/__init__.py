"""Tune a character's voice and facts into a model's weights."""
