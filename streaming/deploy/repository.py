"""A repository on the Hub: the model's or the Space's."""

from dataclasses import dataclass
from typing import Literal, Self

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]  # Exported lazily.

from streaming.deploy.bundle import Bundle
from streaming.errors import LongplayError

_BLANK = frozenset({".gitattributes", "README.md"})  # What the Hub puts in a new repository.


@dataclass(frozen=True)
class Repository:
    """The repository as it was found, before anything was changed."""

    api: HfApi
    id: str
    kind: Literal["model", "space"]
    exists: bool
    private: bool
    files: frozenset[str]

    @classmethod
    def find(cls, api: HfApi, repo: str, kind: Literal["model", "space"]) -> Self:
        """A new model repository will be private; a new Space public, so that its link works."""
        try:
            info = api.model_info(repo) if kind == "model" else api.space_info(repo)
        except RepositoryNotFoundError:
            return cls(api, repo, kind, False, kind == "model", frozenset())
        files = frozenset(file.rfilename for file in info.siblings or ())
        return cls(api, repo, kind, True, bool(info.private), files)

    @property
    def url(self) -> str:
        return f"{self.api.endpoint}/{'spaces/' if self.kind == 'space' else ''}{self.id}"

    def require_blank(self) -> None:
        if self.files - _BLANK:
            raise LongplayError(
                "name_taken", f"{self.url} holds something other than Longplay; choose another name"
            )

    def describe(self, bundle: Bundle) -> str:
        verb = "update" if self.exists else "create"
        seen = "private" if self.private else "public"
        return f"{verb} {self.url} ({seen}; {len(bundle.files)} files, {bundle.size / 1e6:,.1f} MB)"

    def upload(self, bundle: Bundle) -> str:
        """Make one commit of what has changed, if anything has, and return the revision."""
        added = [CommitOperationAdd(name, source) for name, source in bundle.files.items()]
        deleted = [CommitOperationDelete(name) for name in bundle.stale(sorted(self.files))]
        try:
            commit = self.api.create_commit(
                self.id, [*added, *deleted], repo_type=self.kind, commit_message="Deploy Longplay"
            )
        except HfHubHTTPError:
            raise
        except (RuntimeError, ValueError) as error:  # A lost large file, or a refused README.
            raise LongplayError(
                "upload_failed",
                f"{self.url}: {error}; run the command again once that is put right",
            ) from None
        return commit.oid


def is_hub_id(name: str) -> bool:
    try:
        validate_repo_id(name)
    except HFValidationError:
        return False
    return name.isascii()
