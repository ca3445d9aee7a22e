"""Longplay: a character that you can talk to for ever."""
