"""A character card, whichever form it came in."""

from copy import deepcopy
from dataclasses import dataclass

from streaming.story.cards.assets import Files
from streaming.story.cards.documents import Json
from streaming.story.cards.fields import Fields
from streaming.story.cards.warning import CardWarning


@dataclass(frozen=True, eq=False)
class Card:
    document: Json  # V3, with every field that the source had, known or not
    fields: Fields
    files: Files
    portrait: bytes | None  # a small PNG
    repairs: list[CardWarning]  # what had to be changed to make the document
    unused: list[CardWarning]  # what the document holds that has no effect

    @property
    def warning_details(self) -> list[CardWarning]:
        return self.repairs + self.unused

    @property
    def warnings(self) -> list[str]:
        return [each.text for each in self.warning_details]

    @property
    def name(self) -> str:
        return self.fields.name

    @property
    def longplay(self) -> Json:
        return self.fields.extensions.longplay

    def to_v3(self) -> Json:
        """The card as JSON, without the pictures that its file carried beside it."""
        return deepcopy(self.document)
