"""The Space: the chat page, pointed at the endpoint."""

from dataclasses import dataclass, field
from typing import Self

from huggingface_hub import HfApi

from streaming.deploy.bundle import Bundle
from streaming.deploy.refusals import hub_step
from streaming.deploy.repository import Repository
from streaming.errors import LongplayError

TOKEN_VARIABLE = "LONGPLAY_SPACE_TOKEN"
TOKEN_CURE = f"set {TOKEN_VARIABLE} to a token that can make calls to the owner's endpoints"

_URL = "LONGPLAY_ENDPOINT_URL"
_SECRET = "HF_TOKEN"


@dataclass(frozen=True)
class Space:
    repository: Repository
    bundle: Bundle
    token: str | None = field(repr=False)  # Only ever one that the owner named for the Space.
    warnings: list[str]

    @classmethod
    def plan(cls, api: HfApi, repo: str, bundle: Bundle, token: str | None) -> Self:
        with hub_step("looking for the Space"):
            repository = Repository.find(api, repo, "space")
            if repository.exists and _URL not in api.get_space_variables(repo):
                repository.require_blank()
            has_secret = repository.exists and _SECRET in api.get_space_secrets(repo)
        warnings = []
        if not repository.private:
            warnings.append("Anyone who opens the Space can wake the endpoint, at your cost.")
        if token and _can_write(api, token):
            warnings.append(f"{TOKEN_VARIABLE} can write to your account, and the Space gets it.")
        if not token and not has_secret:
            warnings.append(
                f"The Space cannot chat until it has a token: {TOKEN_CURE}, or add one as the "
                f"secret {_SECRET} at {repository.url}/settings"
            )
        return cls(repository, bundle, token, warnings)

    def publish(self, endpoint_url: str) -> None:
        api, repo = self.repository.api, self.repository.id
        no_plan = (
            "a Gradio Space needs a paid plan. The endpoint works: get one and run the command "
            f"again, or pass --no-space and run the page yourself with {_URL}={endpoint_url}"
        )
        with hub_step("publishing the Space", {402: no_plan}):
            if not self.repository.exists:
                api.create_repo(repo, repo_type="space", space_sdk="gradio", private=False)
            # The variable goes before the files, since it is what marks the Space as ours.
            # Setting it restarts the Space, so it is left alone when it is right.
            variable = api.get_space_variables(repo).get(_URL)
            if variable is None or variable.value != endpoint_url:
                api.add_space_variable(repo, _URL, endpoint_url)
            if self.token:
                api.add_space_secret(repo, _SECRET, self.token)
            self.repository.upload(self.bundle)


def _can_write(api: HfApi, token: str) -> bool:
    """Check the Space's token, and say whether it is more than the Space needs."""
    if not (token.isascii() and token.isprintable()):
        raise LongplayError("bad_token", f"{TOKEN_VARIABLE} has stray characters; copy it again")
    with hub_step(f"checking {TOKEN_VARIABLE}", {401: TOKEN_CURE}):
        role = api.whoami(token=token).get("auth", {}).get("accessToken", {}).get("role")
    return token == api.token or role == "write"
