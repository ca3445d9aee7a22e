"""Sets speech and *actions* apart. There is no Markdown beyond that: no links, images or HTML."""

import re

from markupsafe import Markup, escape

# A mark that is still open runs to the end of its line, so a streamed reply never flickers.
_MARKS = re.compile(
    r"""
      \*\*(?P<strong>[^*\s][^*\n]*)(?:\*\*?|$)
    | (?<![0-9A-Za-z])\*(?P<action>[^*\s][^*\n]*)(?:\*|$)
    | (?P<aside>（[^（）\n]*(?:）|$))
    | (?P<speech>(?<![0-9])"[^"\n]*"?|“[^“”\n]*”?|「[^「」\n]*」?|『[^『』\n]*』?)
    """,
    re.VERBOSE | re.MULTILINE,
)
_EMPHASIS = re.compile(r"\*{1,2}([^*\s][^*]*)\*{1,2}")
_TAGS = {
    "strong": Markup("<strong>{}</strong>"),
    "action": Markup('<em class="action">{}</em>'),
    "aside": Markup('<em class="action">{}</em>'),
    "speech": Markup('<span class="speech">{}</span>'),
}


def prose(text: str) -> Markup:
    """HTML in which every character of `text` is escaped."""
    paragraphs = re.split(r"\n\s*\n", text.strip())
    return Markup("").join(Markup("<p>{}</p>").format(_mark(p)) for p in paragraphs if p)


def _mark(text: str) -> Markup:
    pieces, position = [], 0
    for match in _MARKS.finditer(text):
        kind = str(match.lastgroup)
        inside = _stress(match[kind]) if kind == "speech" else match[kind]
        pieces += [escape(text[position : match.start()]), _TAGS[kind].format(inside)]
        position = match.end()
    return Markup("").join([*pieces, text[position:]])


def _stress(speech: str) -> Markup:
    pieces = _EMPHASIS.split(speech)  # plain and stressed, by turns
    stressed = Markup("<em>{}</em>")
    return Markup("").join(stressed.format(p) if i % 2 else p for i, p in enumerate(pieces))
