"""Random play in two tabs, against a simple model of what the visitor should have."""

import os
import random
import re
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import expect

from tests.space.browser.test_queue import begin_turn

pytestmark = pytest.mark.browser

SEEDS = range(int(os.environ.get("PAGE_SEEDS", "1")))
BOXES = ("message", "note", "facts")
SEEN = """() => ({
    said: [...document.querySelectorAll(".turn.user .words")].map((words) => words.textContent),
    edits: [...document.querySelectorAll(".editing textarea")].map((box) => box.value),
    locked: document.querySelector("[data-field=bag] .lock").ariaPressed === "true",
    ...Object.fromEntries(
        ["message", "note", "facts"].map((id) => [id, document.getElementById(id).value]),
    ),
})"""


@dataclass
class Line:
    text: str
    note: str
    edit: str | None = None  # the text in its open editor


@dataclass
class Expected:
    title: str
    lines: list = field(default_factory=list)
    undone: list = field(default_factory=list)  # (index, line)
    message: str = ""
    note: str = ""
    facts: str = ""
    locked: bool = False

    def seen(self):
        return {
            "said": [line.text for line in self.lines],
            "edits": [line.edit for line in self.lines if line.edit],
            **{name: getattr(self, name) for name in (*BOXES, "locked")},
        }


class Player:
    """Each move does something in the page, and the same to the model."""

    def __init__(self, visit, tracker, seed):
        self.dice, self.tracker, self.count = random.Random(seed), tracker, 0
        self.chats = [Expected("North"), Expected("South")]
        self.tab = first = visit()
        for chat in self.chats:
            if chat is not self.chats[0]:
                first.click("New chat")
            first.labelled("Name of this chat").fill(chat.title)
            first.box.focus()
            first.settle()
        self.open = dict.fromkeys([first, visit(beside=first)], self.chats[1])

    @property
    def chat(self):
        return self.open[self.tab]

    def words(self):
        self.count += 1
        return f"Words {self.count}."

    def type(self, name=None):
        name = name or self.dice.choice(BOXES)
        self.tab.page.locator("#settings details").first.evaluate("fold => fold.open = true")
        setattr(self.chat, name, self.words())
        self.tab.page.locator(f"#{name}").fill(getattr(self.chat, name))

    def lock(self):
        self.tab.press("Lock: Bag")
        self.chat.locked = not self.chat.locked

    def edit(self):
        if self.chat.lines:
            index = self.dice.randrange(len(self.chat.lines))
            line, turn = self.chat.lines[index], self.tab.page.locator(".turn.user").nth(index)
            if line.edit:
                self.tab.press("Save", turn)
                line.text, line.edit = line.edit, None
            else:
                self.tab.press("Edit", turn)
                line.edit = self.words()
                turn.get_by_label("Message").fill(line.edit)

    def turn(self, ending):
        chat, tracker, text = self.chat, self.tracker, self.words()
        begin_turn(self.tab, tracker, text)
        inputs = tracker.turns[-1]["inputs"]
        told = [m["content"] for m in inputs["messages"] if m["role"] == "user"]
        assert told == [*chat.seen()["said"], text]
        assert (inputs.get("context", ""), *inputs.get("memory", [""])) == (chat.note, chat.facts)
        chat.lines.append(Line(text, chat.note))
        chat.message = chat.note = ""
        for move in self.dice.sample([self.type, self.lock, self.edit], 2):
            move()
        if ending == "stop":
            self.tab.press("Stop")
        elif ending == "reload":
            self.tab.page.reload()
        tracker.stalls = ending == "failure"
        tracker.finish()
        self.tab.arrive()
        tracker.stalls = False
        expect(self.tab.last).to_contain_text(f"You said {text}")

    def refused_turn(self):
        self.tracker.failure = "out_of_memory: lower window"
        self.chat.message = self.words()
        self.tab.type(self.chat.message)
        expect(self.tab.notice.last).to_contain_text("ran out of memory")
        self.tracker.failure = None

    def undo(self):
        chat = self.chat
        if chat.lines:
            self.tab.press("Undo")
            line = chat.lines.pop()
            chat.undone.append((len(chat.lines), line))
            chat.message = f"{line.text}\n{chat.message}".strip()
            chat.note = f"{line.note}\n{chat.note}".strip()

    def restore(self):
        chat = self.chat
        if chat.undone:
            self.tab.press(f"Restore what was removed ({len(chat.undone)})")
            index, line = chat.undone.pop()
            chat.lines.insert(index, line)
            chat.message = re.sub(rf"\A{re.escape(line.text)}(\n|\Z)", "", chat.message)
            chat.note = re.sub(rf"\A{re.escape(line.note)}(\n|\Z)", "", chat.note)

    def offline(self):
        self.tab.page.context.set_offline(True)
        self.lock()
        self.type()
        self.tab.page.context.set_offline(False)

    def reload(self):
        self.tab.reload()

    def other_chat(self):
        [self.open[self.tab]] = [chat for chat in self.chats if chat is not self.chat]
        self.tab.open(self.chat.title)

    def other_tab(self):
        [self.tab] = [tab for tab in self.open if tab is not self.tab]
        self.tab.page.bring_to_front()

    def check(self, story):
        for tab in sorted(self.open, key=lambda tab: tab is not self.tab):
            wanted = self.open[tab].seen()
            try:
                tab.page.wait_for_function(
                    f"wanted => Object.entries(({SEEN})()).every("
                    "([key, value]) => JSON.stringify(value) === JSON.stringify(wanted[key]))",
                    arg=wanted,
                    polling=50,
                )
                tab.settle()
            finally:
                assert tab.page.evaluate(SEEN) == wanted, story


@pytest.mark.parametrize("seed", SEEDS)
def test_random_play_loses_nothing(visit, tracker, seed):
    tracker.release.set()
    player, story = Player(visit, tracker, seed), []
    moves = [("turn", ending) for ending in ("whole", "whole", "stop", "reload", "failure")]
    moves += [(name,) for name in ("refused_turn", "offline", "reload", "lock", "other_chat")]
    moves += [(name,) for name in ("type", "edit", "undo", "restore", "other_tab")] * 3
    for move, *arguments in [moves[0], *player.dice.sample(moves, len(moves))]:
        story.append((move, *arguments))
        getattr(player, move)(*arguments)
        player.check(story)
