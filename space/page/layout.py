"""The Gradio components, and where they sit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import gradio as gr
from gradio.blocks import Block
from gradio.components import Component

from page.chat import Profile
from page.config import Config
from page.limits import MAX_FILE_BYTES, MAX_NAME_CHARS
from page.wording import WORDS

B = TypeVar("B", bound=Block)

_SAMPLER_RANGES = {
    "temperature": (0, 2),
    "top_p": (0.05, 1),
    "min_p": (0, 0.5),
    "repetition_penalty": (1, 1.5),
    "dry_multiplier": (0, 2),
    "xtc_probability": (0, 1),
}
# Gradio allows an event whose name, like 'command' and 'halt', is quoted in this script.
_START = """
import(new URL('longplay/main.js', document.baseURI)).then(({ start }) => start({
  props, watch, call: (data) => trigger('command', data), halt: () => trigger('halt'),
}));
"""


@dataclass
class Layout:
    """Builds the page inside the current `gr.Blocks`, and keeps what events need to reach."""

    config: Config
    form: dict[str, Component] = field(default_factory=dict)  # `Profile`'s fields and "note"
    regions: dict[str, Component] = field(default_factory=dict)
    labelled: dict[Block, dict[str, str]] = field(default_factory=dict)  # property -> label

    def __post_init__(self) -> None:
        with gr.Row(elem_id="longplay"):
            with gr.Column(elem_id="chats"):
                self._region("shelf")
            with gr.Column(elem_id="chat"):
                self._chat()
            with gr.Column(elem_id="side"):
                self._region("panel")
                self._story()
                self._settings()
        # Invisible: it starts the page's script, and carries its calls and the reports back.
        self.script = gr.HTML(
            html_template="", js_on_load=_START, max_file_bytes=MAX_FILE_BYTES, elem_id="script"
        )

    def _chat(self) -> None:
        self._region("header")
        with gr.Column(elem_id="scroll"), gr.Column(elem_id="transcript"):
            self._region("history")
            self._region("latest")
        self._region("notice")
        with gr.Row(elem_id="composer"):
            message = self._worded(
                gr.Textbox,
                {"label": "message", "placeholder": "message_hint"},
                elem_id="message",
                show_label=False,
                container=False,
                max_lines=8,
                interactive=True,
            )
            send = self._worded(gr.Button, {"value": "send"}, variant="primary", elem_id="send")
            stop = self._worded(gr.Button, {"value": "stop"}, elem_id="stop")
        gr.on([message.submit, send.click], js="() => window.longplay.send()")
        stop.click(js="() => window.longplay.halt()")

    def _story(self) -> None:
        most = self.config.message_chars
        with self._fold("story"):
            self._textbox("note", most, lines=2)
            self._textbox("facts", most, lines=3)
        with self._fold("who"):
            self._textbox("name", MAX_NAME_CHARS, max_lines=1)
            self._textbox("description", most, lines=3)

    def _settings(self) -> None:
        with self._fold("each_send"):
            for name in ("reply", "narrate", "status", "suggest"):
                self._setting(gr.Checkbox, name)
        with self._fold("sees"):
            self._region("insight")
        with self._fold("samplers"):
            most = self.config.reply_tokens
            length = min(Profile.max_new_tokens, most)
            self._slider("max_new_tokens", 1, most, step=1, value=length)
            self._setting(gr.Checkbox, "own_samplers")
            with gr.Column(elem_id="own-samplers"):
                for name, (low, high) in _SAMPLER_RANGES.items():
                    self._slider(name, low, high, step=0.01)

    def _region(self, name: str) -> None:
        self.regions[name] = gr.HTML(elem_id=name, js_on_load=None, apply_default_css=False)

    def _fold(self, label: str) -> gr.Accordion:
        return self._worded(gr.Accordion, {"label": label}, open=False, elem_classes="fold")

    def _textbox(self, name: str, most: int, **options: Any) -> None:
        labels = {"label": name, "placeholder": f"{name}_hint"}
        self.form[name] = self._worded(gr.Textbox, labels, elem_id=name, max_length=most, **options)

    def _slider(self, name: str, low: float, high: float, **options: Any) -> None:
        self._setting(gr.Slider, name, minimum=low, maximum=high, buttons=[], **options)

    def _setting(self, kind: Callable[..., Component], name: str, **options: Any) -> None:
        options = {"value": getattr(Profile, name), "elem_id": name, **options}
        self.form[name] = self._worded(kind, {"label": name}, **options)

    def _worded(self, kind: Callable[..., B], labels: dict[str, str], **options: Any) -> B:
        """A component in English, remembered so that it can be put into a visitor's language."""
        block = kind(**{key: WORDS["en"](label) for key, label in labels.items()}, **options)
        self.labelled[block] = labels
        return block
