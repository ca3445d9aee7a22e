"""The words with which the story so far is asked for, and shown to the character."""

from collections.abc import Sequence
from typing import NamedTuple


class SummaryWording(NamedTuple):
    system: str
    earlier: str
    new: str
    request: str  # With the names of the `user` and the `character`, and a number of `words`.
    shown: str
    narrator: str

    def prompt(self, old: str, lines: Sequence[str], user: str, character: str, words: int) -> str:
        parts = [self.earlier + old] if old else []
        request = self.request.format(user=user, character=character, words=words)
        return "\n\n".join([*parts, self.new + "\n".join(lines), request])


SUMMARY_WORDING = {
    "en": SummaryWording(
        system="You keep a short, factual record of a long conversation.",
        earlier="The record so far:\n",
        new="What was said next:\n",
        request=(
            "Write the whole record anew, as one paragraph of at most {words} words about {user} "
            "and {character}. Keep what will still matter later: what happened, names, facts about "
            "{user}, promises and open questions. If something has changed, give what is true now. "
            "Leave out small talk, and add nothing."
        ),
        shown="[The story so far: {}]",
        narrator="Narrator",
    ),
    "zh": SummaryWording(
        system="你負責為一段很長的對話做簡短、如實的記錄。",
        earlier="目前的記錄：\n",
        new="接下來的對話：\n",
        request=(
            "請用一段不超過{words}字的文字，重寫關於{user}和{character}的完整記錄。保留以後仍然重要的事："
            "發生的事、名字、{user}的情況、約定和未解決的問題。有變化的事，只寫現在的情況。"
            "不要寫閒聊，也不要編造。"
        ),
        shown="[前情提要：{}]",
        narrator="旁白",
    ),
}
