"""The bodies that the fake Hub accepts. An unknown key or a wrong type is refused."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Payload(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class NewRepo(Payload):
    name: str
    organization: str
    visibility: Literal["private", "public"] = "public"
    type: Literal["model", "space"] = "model"
    sdk: Literal["gradio"] | None = None


class Pair(Payload):
    key: str = Field(pattern=r"^[A-Za-z]\w*$")
    value: str = Field(min_length=1)


class Scaling(Payload):
    minReplica: int = Field(ge=0)
    maxReplica: int = Field(ge=1)
    scaleToZeroTimeout: int | None = Field(None, ge=15, le=2880)
    measure: dict[Literal["pendingRequests", "hardwareUsage"], float] | None = None


class Compute(Payload):
    accelerator: Literal["cpu", "gpu"]
    instanceType: str
    instanceSize: str
    geoRegion: Literal["us", "eu"] | None = None
    scaling: Scaling


class Container(Payload):
    url: str
    port: int
    healthRoute: str


class Model(Payload):
    repository: str
    revision: str = Field(pattern=r"^[0-9a-f]{40}$")
    framework: Literal["pytorch", "custom"]
    task: Literal["custom", "text-generation"]
    image: dict[Literal["huggingface"], Payload] | dict[Literal["custom"], Container]
    env: dict[str, str] = Field(default_factory=dict)


class Endpoint(Payload):
    name: str = Field(pattern=r"^[a-z0-9]([a-z0-9-]*[a-z0-9])?$", max_length=32)
    type: Literal["public", "authenticated", "private"]
    compute: Compute
    model: Model
