"""An endpoint that follows a script, for tests that must know what the model will say."""

import json

SCHEMA = [
    {"name": "day", "label": "Time", "type": "int", "prefix": "day ", "min": 1, "initial": 1},
    {"name": "time", "label": "Time", "type": "choice", "options": ["morning", "dusk", "night"]},
    {"name": "place", "label": "Place", "type": "text", "max_length": 20, "initial": "the quay"},
    {"name": "gold", "label": "Gold", "type": "int", "min": 0, "max": 50, "initial": 10},
    {"name": "lit", "label": "Lamp lit", "type": "bool", "initial": False},
]


class Script:
    """Called like the handler. Each reply is numbered, and each status spends 3 gold."""

    def __init__(self):
        self.bodies = []
        self.failure = None
        self.house = {"name": "Mira"}  # what the owner has deployed

    @property
    def turns(self):
        return [body for body in self.bodies if "describe" not in body["inputs"]["actions"]]

    def __call__(self, body):
        self.bodies.append(json.loads(json.dumps(body)))
        inputs = body["inputs"]
        actions = inputs["actions"]
        if "describe" in actions:
            return [{"generated_text": "", **self._description(inputs)}]
        if self.failure:
            raise ValueError(self.failure)
        number = len(self.turns)
        text = f"Reply {number}." if "reply" in actions else " More." * ("continue" in actions)
        reply = {"generated_text": text, "finish_reason": "stop"}
        if "narrate" in actions:
            reply["narration"] = f"Rain {number}."
        if "status" in actions:
            spent = 0 if "gold" in inputs.get("locked", ()) else 3
            reply["status"] = inputs["status"] | {"gold": inputs["status"]["gold"] - spent}
        if "suggest" in actions:
            reply["suggestions"] = [f"Idea {number}."]
        return [reply]

    def _description(self, inputs):
        user = inputs.get("user", {}).get("name", "User")
        character = {
            "name": "Nia",
            "greetings": [f"Hello, {user}.", "Who goes there?"],
            "status": SCHEMA,
            "card": {"data": {"description": "a secret of the owner's"}},
        }
        if "character" not in inputs:
            character |= self.house
        limits = {"window": 2048, "max_new_tokens": 2048, "allow_characters": True}
        return {"character": character, "limits": limits}
