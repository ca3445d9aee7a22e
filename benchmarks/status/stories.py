"""The model-labelled scenes: a file for each panel, in a folder for each half.

A scene is one exchange. `after` names the fields that it changes (for a text field, a word that the
new value must hold), `before` overrides the panel's values, `unclear` names fields that could
fairly go either way and are not counted, and every other field must hold. `told_by: reply` marks a
scene whose change cannot be known from the user's line.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from streaming.story.status import Value
from streaming.transcript import Message

SCENES = Path(__file__).with_name("scenes")
MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


@dataclass(frozen=True)
class Story:
    source: str
    card: dict[str, Any]
    user_name: str
    messages: list[Message]  # The user's line and the reply.
    before: dict[str, Value]
    after: dict[str, Value]
    unclear: list[str]
    told_by_user: bool

    def inputs(self, messages: list[Message], *actions: str) -> dict[str, Any]:
        return {
            "character": self.card,
            "user": {"name": self.user_name},
            "messages": messages,
            "status": self.before,
            "actions": list(actions),
        }


def load_stories(half: str) -> list[Story]:
    stories = []
    for path in sorted((SCENES / half).glob("*.yaml")):
        spec = yaml.safe_load(path.read_text(encoding="utf-8"))
        data = {
            "name": spec["character"],
            "description": spec["description"],
            "extensions": {"longplay": {"status": spec["panel"]}},
        }
        stories += [
            Story(
                source=path.stem,
                card={"spec": "chara_card_v2", "data": data},
                user_name=spec["user"],
                messages=[
                    Message(role="user", content=scene["user"]),
                    Message(role="assistant", content=scene["reply"]),
                ],
                before=spec["before"] | scene.get("before", {}),
                after=scene["after"],
                unclear=scene.get("unclear", []),
                told_by_user="told_by" not in scene,
            )
            for scene in spec["scenes"]
        ]
    return stories
