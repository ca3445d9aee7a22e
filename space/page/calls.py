"""What the browser sends with each command, and the state that the command changes."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from page.chat import Chat, Message
from page.notices import Notice

FIRST_SHOWN = 40

# These need no knowledge of the chat, so a tab that has fallen behind may give them.
BlindVerb = Literal["open", "earlier", "send", "rename", "export", "new", "house", "card", "import"]
Verb = Literal[
    BlindVerb,
    "retry",
    "continue",
    "swipe",
    "edit",
    "delete",
    "undo",
    "restore",
    "set",
    "lock",
    "take_back",
    "configure",
    "introduce",
]


@dataclass(frozen=True)
class Command:
    do: Verb
    at: Annotated[int, Field(ge=0)] = 0  # a message's index
    step: int = 0
    change: int = 0  # its number among that message's changes
    name: str = ""  # of a status field or a file
    item: str = ""  # of a list, which `text` replaces; none to add one
    text: str = ""
    narration: str = ""
    file: str | None = None  # base64; None for a file too large to send
    messages: tuple[Message, ...] = ()


@dataclass(frozen=True)
class Summary:
    """One line of the list of chats."""

    id: str
    title: str
    name: str
    length: int


@dataclass(frozen=True)
class Call:
    number: int
    command: Command
    chat: str | None = None  # the newest stored copy, as JSON
    stale: bool = False  # whether the tab was showing an older copy
    shelf: tuple[Summary, ...] = ()
    shown: Annotated[int, Field(ge=1)] = FIRST_SHOWN


@dataclass(frozen=True)
class Download:
    name: str
    text: str


@dataclass
class PageState:
    """A command changes this as it goes, and the page is redrawn from it."""

    chat: Chat | None = None
    shown: int = FIRST_SHOWN  # only the newest messages are drawn
    notice: Notice | None = None
    busy: bool = False  # waiting for the endpoint, which the visitor may stop
    waking: int | None = None  # seconds so far
    draft: str = ""  # text to hand back to the message box
    note: str = ""  # the box for this turn's note
    download: Download | None = None
