"""The card that `longplay card new` writes: one short example of each thing that an author sets."""

from streaming.story.cards.card import Card
from streaming.story.cards.reading import parse_card

_STATUS = [
    {"name": "place", "label": "Place", "type": "text", "max_length": 40, "initial": "the shop"},
    {
        "name": "trust",
        "label": "{{char}}'s trust in {{user}}",
        "type": "choice",
        "options": ["wary", "polite", "friendly"],
        "max_change": 1,
        "initial": "polite",
    },
]
_LORE = {"keys": ["cellar"], "content": "The books in the cellar change places overnight."}


def starter_card(name: str) -> Card:
    return parse_card(
        {
            "name": name,
            "description": "{{char}} has kept a second-hand bookshop for twenty years.",
            "personality": "kind, forgetful and fond of questions",
            "scenario": "{{user}} has come in out of the rain.",
            "first_mes": "*I look up from the counter.* Come in and drip. Looking for a book?",
            "mes_example": (
                "<START>\n{{user}}: Do you have any maps?\n"
                "{{char}}: *I point with my pencil.* Behind the ladder, under the cat."
            ),
            "character_book": {"entries": [_LORE]},
            "extensions": {"longplay": {"status": _STATUS}},
        }
    )
