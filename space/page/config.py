"""What the owner of the page sets, through the environment."""

from collections.abc import Mapping

from pydantic import BaseModel, Field, HttpUrl, PositiveInt, SecretStr, ValidationError


class Config(BaseModel, frozen=True):
    endpoint_url: HttpUrl = Field(validation_alias="LONGPLAY_ENDPOINT_URL")
    token: SecretStr = Field(SecretStr(""), validation_alias="HF_TOKEN")
    message_chars: PositiveInt = Field(4000, validation_alias="LONGPLAY_PAGE_MESSAGE_CHARS")
    reply_tokens: PositiveInt = Field(512, validation_alias="LONGPLAY_PAGE_REPLY_TOKENS")
    visitor_rate: PositiveInt = Field(20, validation_alias="LONGPLAY_PAGE_VISITOR_RATE")
    total_rate: PositiveInt = Field(120, validation_alias="LONGPLAY_PAGE_TOTAL_RATE")


def read_config(environment: Mapping[str, str]) -> Config:
    """Raise ValueError naming the variable at fault, but never its value, which may be secret."""
    # A value pasted into a Space's settings often ends in a newline.
    given = {name: value.strip() for name, value in environment.items() if value.strip()}
    try:
        return Config.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ValueError(f"Set the variable {fault['loc'][0]}: {fault['msg']}.") from None
