"""One deployment: look at the Hub and make a plan, then carry it out.

Nothing is remembered between runs. Each step starts from what the Hub holds, so running again
updates a deployment or finishes one that failed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import RepositoryNotFoundError

from streaming.deploy.bundle import Bundle
from streaming.deploy.contents import SETTINGS, hub_models
from streaming.deploy.endpoint import Compute, EndpointPlan
from streaming.deploy.refusals import hub_step
from streaming.deploy.repository import Repository, is_hub_id
from streaming.deploy.space import TOKEN_CURE, Space
from streaming.deploy.trial import first_reply
from streaming.errors import LongplayError
from streaming.settings import Settings


@dataclass(frozen=True)
class Deployment:
    repository: Repository
    bundle: Bundle
    endpoint: EndpointPlan
    space: Space | None

    @classmethod
    def plan(
        cls,
        repo: str,
        settings: Settings,
        bundles: dict[str, Bundle],
        compute: Compute,
        space_token: str | None,
    ) -> Self:
        """Find all that can be found wrong without changing or spending anything."""
        api = _log_in()
        with hub_step("looking for the repository"):
            repository = Repository.find(api, repo, "model")
        if SETTINGS not in repository.files:
            repository.require_blank()
        for setting, name in hub_models(settings).items():
            _require_open(api, setting, name)
        with hub_step("looking for the endpoint"):
            endpoint = EndpointPlan.make(api, repo, compute)
        page = bundles.get("space")
        space = Space.plan(api, repo, page, space_token) if page else None
        return cls(repository, bundles["model"], endpoint, space)

    def summary(self) -> dict[str, str]:
        lines = {
            "Model": self.repository.describe(self.bundle),
            "Endpoint": self.endpoint.describe(),
        }
        if self.space:
            lines["Space"] = self.space.repository.describe(self.space.bundle)
        return lines | {"Cost": self.endpoint.cost()}

    def warnings(self) -> list[str]:
        return self.endpoint.warnings() + (self.space.warnings if self.space else [])

    def run(self, report: Callable[[str], None]) -> None:
        api = self.repository.api
        report(f"Uploading {self.repository.url}")
        with hub_step("uploading the model repository"):
            if not self.repository.exists:
                api.create_repo(self.repository.id, private=True)
            revision = self.repository.upload(self.bundle)

        report("Starting the endpoint, which takes some minutes")
        with hub_step("starting the endpoint"):
            endpoint = self.endpoint.apply(revision)
        # With the Space's own token if there is one, to prove that the Space will get in.
        token = self.space.token if self.space else None
        with hub_step("trying a turn", dict.fromkeys((401, 403), TOKEN_CURE) if token else None):
            reply = first_reply(endpoint, token or str(api.token), report)
        report(f"It answered {reply!r}")
        report(f"The endpoint is at {endpoint.url}")

        if self.space:
            self.space.publish(str(endpoint.url))
            report(f"The chat page is at {self.space.repository.url} once the Space has built")


def check_name(repo: str) -> None:
    if "/" not in repo or not is_hub_id(repo):
        raise LongplayError(
            "bad_name", f"{repo!r} is no Hub id; give OWNER/NAME in letters, digits, -, _ and ."
        )


def _log_in() -> HfApi:
    token = get_token()
    if token is None:
        raise LongplayError("bad_token", "not logged in; run `hf auth login`, or set HF_TOKEN")
    api = HfApi(token=token)
    with hub_step("logging in"):
        api.whoami()
    return api


def _require_open(api: HfApi, setting: str, name: str) -> None:
    """The endpoint downloads with no token, so that is how the model is looked up."""
    with hub_step(f"looking for {name}"):
        try:
            if not api.model_info(name, token=False).gated:
                return
        except RepositoryNotFoundError:
            pass
    raise LongplayError(
        "bad_model",
        f"{setting}: {name} is misspelt, private or gated, so the endpoint could not download it; "
        f"correct it, or run `hf download {name} --local-dir FOLDER` and set {setting} to FOLDER",
    )
