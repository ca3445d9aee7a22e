"""Turns that have left the window come back as notes when the new message needs them."""

from streaming.story.recall.notes import Recall
from streaming.story.recall.vectors import Embed

__all__ = ["Embed", "Recall"]
