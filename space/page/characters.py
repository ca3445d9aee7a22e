"""From the endpoint's description of a character to a chat with it."""

import base64
import io
from dataclasses import replace
from functools import lru_cache
from typing import Any

from PIL import Image, ImageOps

from page.answers import Description
from page.chat import Character, Chat, Message, Profile, Version

PORTRAIT_PIXELS = 192


def cast(card: dict[str, Any] | None, profile: Profile) -> dict[str, Any]:
    """The keys of a request that say who is talking to whom."""
    user = {"name": profile.name.strip(), "description": profile.description.strip()}
    inputs = {"character": card, "user": {key: text for key, text in user.items() if text}}
    return {key: value for key, value in inputs.items() if value}


def read_character(description: Description, *, own: bool) -> Character:
    """Only a visitor's `own` card is kept: the owner's never reaches a browser."""
    persona = description.character
    return Character(
        name=persona.name,
        greetings=persona.greetings,
        fields=persona.status,
        portrait=_shrink(persona.portrait) if persona.portrait else "",
        card=persona.card if own else None,
        replaceable=description.limits.allow_characters,
    )


def start_chat(character: Character, profile: Profile) -> Chat:
    return Chat(character, profile=replace(profile, facts=""), messages=_greeting(character))


def recast(chat: Chat, character: Character) -> Chat:
    """Take a newer description. Greetings may hold the user's name, so unanswered ones follow."""
    untouched = [[version.text for version in m.versions] for m in chat.messages[:2]] == [
        list(chat.character.greetings)
    ]
    if untouched and len(character.greetings) == len(chat.character.greetings):
        first = chat.messages[0]
        pairs = zip(first.versions, character.greetings, strict=True)
        versions = tuple(replace(version, text=text) for version, text in pairs)
        chat = chat.with_message(0, replace(first, versions=versions))
    return replace(chat, character=character)


def _greeting(character: Character) -> tuple[Message, ...]:
    versions = tuple(Version(text) for text in character.greetings)
    return (Message("assistant", versions),) if versions else ()


@lru_cache(maxsize=8)
def _shrink(data_url: str) -> str:
    """A portrait travels with every command, so it is made a few kilobytes. Faces sit high."""
    try:
        image = Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2])))
        square = ImageOps.fit(image.convert("RGBA"), (PORTRAIT_PIXELS,) * 2, centering=(0.5, 0.2))
    except (OSError, ValueError):
        return ""
    square.save(packed := io.BytesIO(), "WEBP")
    return "data:image/webp;base64," + base64.b64encode(packed.getvalue()).decode()
