"""The words around a recalled passage, which decide whose fact a small model takes it for."""

import regex

# A note sits in the user's turn, so "you" is the character. "The user" did better than a name.
_FRAMES = {
    "en": {"user": 'The user said: "{}"', "assistant": 'You said: "{}"', "other": 'Earlier: "{}"'},
    "zh": {"user": "使用者說過：「{}」", "assistant": "你說過：「{}」", "other": "先前：「{}」"},
}
_SECOND_PERSON = {
    "i am": "you are",
    "i'm": "you're",
    "i’m": "you’re",
    "i was": "you were",
    "i": "you",
    "me": "you",
    "my": "your",
    "myself": "yourself",
    "we": "you",
    "our": "your",
}
_FIRST_PERSON = regex.compile(r"\b\L<forms>\b", regex.IGNORECASE, forms=list(_SECOND_PERSON))
_CANNOT_TURN = regex.compile(r"\b(?:you|yours?)\b|\?", regex.IGNORECASE)


def quote(text: str, role: str, language: str) -> str:
    frames = _FRAMES[language]
    return frames.get(role, frames["other"]).format(text)


def reminder(sentence: str) -> str:
    """The user's English sentence as the character would say it back, or "" if it cannot be.

    Small models copy what they read last. Given only "my cat", they say that the cat is theirs.
    """
    turned = _FIRST_PERSON.sub(lambda form: _SECOND_PERSON.get(form[0].lower(), form[0]), sentence)
    if turned == sentence or _CANNOT_TURN.search(sentence):
        return ""
    return f'You can remind them: "{turned[0].upper()}{turned[1:]}"'
