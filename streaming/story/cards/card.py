"""A character card, whichever form it came in."""

from copy import deepcopy
from dataclasses import dataclass

from streaming.story.cards.assets import Files
from streaming.story.cards.documents import Json
from streaming.story.cards.fields import Fields


@dataclass(frozen=True, eq=False)
class Card:
    document: Json  # V3, with every field that the source had, known or not
    fields: Fields
    files: Files
    portrait: bytes | None  # a small PNG
    repairs: list[str]  # what had to be changed to make the document
    unused: list[str]  # what the document holds that has no effect

    @property
    def warnings(self) -> list[str]:
        return self.repairs + self.unused

    @property
    def name(self) -> str:
        return self.fields.name

    @property
    def longplay(self) -> Json:
        return self.fields.extensions.longplay

    def to_v3(self) -> Json:
        """The card as JSON, without the pictures that its file carried beside it."""
        return deepcopy(self.document)
