"""Character cards: every supported file is read into one V3 document, and written from it."""

from streaming.story.cards.card import Card
from streaming.story.cards.reading import parse_card, read_card, with_lorebook, with_portrait
from streaming.story.cards.writing import WRITERS, Export

__all__ = ["WRITERS", "Card", "Export", "parse_card", "read_card", "with_lorebook", "with_portrait"]
