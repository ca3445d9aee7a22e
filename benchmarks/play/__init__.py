"""Whole chats, judged by what the character says."""
