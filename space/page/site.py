"""Joins the components to the bridge, and serves them."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.blocks import Block
from pydantic import TypeAdapter, ValidationError
from starlette.middleware import Middleware
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from page.bridge import Bridge
from page.calls import Call
from page.config import Config
from page.endpoint import Endpoint
from page.layout import Layout
from page.limits import MAX_CALL_BYTES, find_visitor
from page.wording import Words, choose_words

_STATIC = Path(__file__).parent / "static"
_CALL = TypeAdapter(Call)
_QUIET: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}


def build(config: Config) -> gr.Blocks:
    bridge = Bridge(config, Endpoint(str(config.endpoint_url), config.token.get_secret_value()))

    async def command(
        event: gr.EventData, request: gr.Request, *values: object
    ) -> AsyncIterator[dict[Block, Any]]:
        try:
            call = _CALL.validate_json(event.call)
        except ValidationError:  # its text quotes the chat, which must stay out of the log
            raise gr.Error(
                "The page sent a call that it should not.", print_exception=False
            ) from None
        form = dict(zip(layout.form, values, strict=True))
        forwarded_for = ",".join(request.headers.getlist("x-forwarded-for"))
        visitor = find_visitor(request.client.host, forwarded_for)
        tab = str(request.session_hash)
        async for frame in bridge.frames(call, form, _words(request), tab=tab, visitor=visitor):
            yield {outputs[name]: value for name, value in frame.items()}

    async def halt(request: gr.Request) -> None:
        bridge.stop(str(request.session_hash))

    async def translate(request: gr.Request) -> Any:
        words = _words(request)
        if words.language == "en":
            return gr.skip()
        return {
            block: gr.update() | {key: words(label) for key, label in labels.items()}
            for block, labels in layout.labelled.items()
        }

    blocks = gr.Blocks(title="Longplay", analytics_enabled=False, fill_width=True)
    with blocks:
        layout = Layout(config)
        outputs = {**layout.regions, **layout.form, "report": layout.script}
        layout.script.command(
            command,
            inputs=list(layout.form.values()),
            outputs=list(outputs.values()),
            preprocess=False,  # one half-typed number must not block every command
            concurrency_limit=None,
            trigger_mode="multiple",
            **_QUIET,
        ).failure(js="() => window.longplay.fail()")
        layout.script.halt(halt, queue=False, **_QUIET)
        blocks.load(translate, outputs=list(layout.labelled), queue=False, **_QUIET)
    return blocks


def launch(config: Config) -> None:
    # Gradio rewrites the selectors of its `css` argument, which upsets their precedence.
    css = "".join(path.read_text(encoding="utf-8") for path in sorted(_STATIC.glob("*.css")))
    # Text is escaped wherever it is drawn. Were a place ever missed, no image could call home.
    policy = """<meta http-equiv="Content-Security-Policy" content="img-src 'self' data:">"""
    # It comes with Gradio, so nothing is fetched from elsewhere. Its weight 600 lacks most letters.
    font = gr.themes.LocalFont("IBM Plex Sans", weights=(400, 700))
    build(config).launch(
        theme=gr.themes.Base(primary_hue="orange", font=[font, "system-ui", "sans-serif"]),
        head=f"{policy}<style>{css}</style>",
        favicon_path=_STATIC / "favicon.svg",
        footer_links=[],
        ssr_mode=False,
        run_history=False,  # it would keep a copy of the chat for every command
        enable_monitoring=False,
        max_file_size=1,  # files travel inside calls, never through Gradio's shared folder
        app_kwargs={
            "routes": [Mount("/longplay", StaticFiles(directory=_STATIC))],
            "middleware": [Middleware(RequestBodyLimitMiddleware, max_body_size=MAX_CALL_BYTES)],
        },
    )


def _words(request: gr.Request) -> Words:
    return choose_words(request.headers.get("accept-language", ""))
