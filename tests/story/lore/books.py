"""Short ways to write a lorebook and to see what it does."""

from streaming.story.cards.fields import BookEntry
from tests.story.playing import chat, play


def entry(keys, content, **settings):
    """Settings that are not an entry's own fields go under its extensions."""
    own = {name: settings.pop(name) for name in BookEntry.model_fields if name in settings}
    keys = [keys] if isinstance(keys, str) else keys
    return {"keys": keys, "content": content, "use_regex": True, "extensions": settings, **own}


def book(*entries, lore_tokens=1000, user="Ann", panel=None, **settings):
    character_book = {"entries": list(entries), **settings}
    extensions = {"longplay": {"status": panel}}
    return play(
        character_book=character_book, extensions=extensions, lore_tokens=lore_tokens, user=user
    )


def used(persona, *lines, status=None):
    return [note.text for note in persona.lore(chat(*lines), status) if note.used]


def dropped(persona, *lines, status=None):
    return {note.text: note.reason for note in persona.lore(chat(*lines), status) if not note.used}


def fires(key, line, **settings):
    return used(book(entry(key, "x", **settings)), line) == ["x"]
