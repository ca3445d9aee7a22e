"""An OpenAI chat completion request, and the Longplay request that it stands for."""

from collections import defaultdict
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from streaming.errors import LongplayError, explain
from streaming.parameters import MAX_NEW_TOKENS
from streaming.service.request import MAX_MESSAGES
from streaming.transcript import Message

MAX_CHOICES = 8

# SillyTavern sends a card's example dialogue as system messages with these names.
EXAMPLE_SPEAKERS = {"example_user": "User", "example_assistant": "Assistant"}

# Accepted because they leave the reply as it is. A model that is offered tools may call none.
IGNORED = frozenset(
    {
        "metadata",
        "model",
        "parallel_tool_calls",
        "prompt_cache_key",
        "reasoning_effort",
        "safety_identifier",
        "service_tier",
        "store",
        "tools",
        "top_logprobs",
        "user",
        "verbosity",
    }
)

# Any constraint makes pydantic refuse half of a surrogate pair, which no tokenizer can read.
Text = Annotated[str, Field(min_length=0)]


class TextPart(BaseModel):
    type: Literal["text"]
    text: Text

    @model_validator(mode="before")
    @classmethod
    def _is_text(cls, part: object) -> object:
        if isinstance(part, dict) and part.get("type") != "text":
            raise ValueError("the model reads only text; turn off images, audio and files")
        return part


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: Annotated[list[TextPart], Field(fail_fast=True)] | Text | None = None
    name: Text | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content)
        return self.content or ""


class NamedSchema(BaseModel):
    definition: dict[str, Any] = Field(alias="schema")


class TextFormat(BaseModel):
    type: Literal["text"]


class ObjectFormat(BaseModel):
    type: Literal["json_object"]
    value: dict[str, Any] = {"type": "object"}  # Where huggingface_hub puts a schema.


class SchemaFormat(BaseModel):
    type: Literal["json_schema"]
    json_schema: NamedSchema


class StreamOptions(BaseModel):
    include_usage: bool = False


class ChatRequest(BaseModel):
    """Any other key is one of Longplay's `parameters`, such as `temperature` or `min_p`."""

    model_config = ConfigDict(extra="allow")

    messages: list[ChatMessage] = Field(min_length=1, max_length=MAX_MESSAGES, fail_fast=True)
    max_tokens: int | None = Field(None, ge=1)
    max_completion_tokens: int | None = Field(None, ge=1)
    n: int = Field(1, ge=1, le=MAX_CHOICES)
    seed: int | None = None
    logprobs: bool = False
    tool_choice: Literal["auto", "none"] = "none"
    response_format: Annotated[
        TextFormat | ObjectFormat | SchemaFormat, Field(discriminator="type")
    ] = TextFormat(type="text")
    stream: bool = False
    stream_options: StreamOptions = StreamOptions()

    @property
    def json_schema(self) -> dict[str, Any] | None:
        match self.response_format:
            case (
                ObjectFormat(value=schema)
                | SchemaFormat(json_schema=NamedSchema(definition=schema))
            ):
                return schema
        return None

    @property
    def user_name(self) -> str | None:
        names = {message.name for message in self.messages if message.role == "user"} - {None}
        return names.pop() if len(names) == 1 else None

    def parameters(self, choice: int) -> dict[str, Any]:
        """The `parameters` of one of the `n` choices."""
        extra = {
            key: value for key, value in (self.model_extra or {}).items() if key not in IGNORED
        }
        if extra.pop("logit_bias", None):
            raise LongplayError("bad_request", "logit_bias: it is not supported; leave it empty")
        if "max_seconds" in extra:
            raise LongplayError("bad_request", "max_seconds: this route cannot resume; use stream")
        most = self.max_completion_tokens or self.max_tokens
        if self.json_schema is not None:  # The owner's default length would cut JSON short.
            most = most or MAX_NEW_TOKENS
        seed = None if self.seed is None else self.seed + choice
        return {"max_new_tokens": most and min(most, MAX_NEW_TOKENS), "seed": seed} | extra

    def chat(self) -> tuple[str | None, list[Message]]:
        """The system text, if the client opens with any, and the messages after it, in order.

        The opening system messages become the sink, which is never evicted. The last message is
        what the model answers, so it stays in the chat whatever its role.
        """
        messages = _spoken(self.messages)
        last = self.messages[-1]
        if not messages or (last.role == "user" and not last.text.strip()):
            raise LongplayError("empty_message", "the last message has no text; write something")
        if messages[0]["role"] != "system":
            return None, messages
        head = next((i for i, m in enumerate(messages) if m["role"] != "system"), len(messages) - 1)
        return "\n\n".join(message["content"] for message in messages[:head]), messages[head:]


def parse_chat_request(body: dict[str, Any]) -> ChatRequest:
    try:
        return ChatRequest.model_validate({k: v for k, v in body.items() if v is not None})
    except ValidationError as error:
        raise LongplayError("bad_request", explain(error)) from None


def _spoken(messages: list[ChatMessage]) -> list[Message]:
    """The messages with text, each led by its speaker's name where a role has several."""
    speakers = defaultdict(set)
    for message in messages:
        if message.name:
            speakers[message.role].add(message.name)
    spoken = []
    for message in messages:
        if not (text := message.text).strip():
            continue
        if message.name in EXAMPLE_SPEAKERS:
            text = f"{EXAMPLE_SPEAKERS[message.name]}: {text}"
        elif message.name and len(speakers[message.role]) > 1:
            text = f"{message.name}: {text}"
        role = message.role if message.role in ("user", "assistant") else "system"
        spoken.append(Message(role=role, content=text))
    return spoken
