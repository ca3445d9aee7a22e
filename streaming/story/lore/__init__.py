"""Lorebooks: entries that come into the prompt for a turn when the chat or the panel calls them."""

from streaming.story.lore.book import Lorebook

__all__ = ["Lorebook"]
