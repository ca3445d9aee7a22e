"""Lorebooks: entries that come into the prompt for a turn when the chat mentions their keys."""

from streaming.story.lore.book import Lorebook

__all__ = ["Lorebook"]
