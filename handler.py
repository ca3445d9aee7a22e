"""The entry point that Hugging Face Inference Endpoints loads."""

import sys
from pathlib import Path
from typing import Any

# Hosts load this file by its path, and not all of them put its folder on the import path.
ROOT = Path(__file__).resolve().parent
if str(ROOT) not in sys.path:
    sys.path.insert(0, str(ROOT))

from streaming.service.service import Service  # noqa: E402


class EndpointHandler:
    """Loads the persona model once, then answers the requests described in docs/api.md."""

    def __init__(self, path: str = "") -> None:
        self.service = Service.load(Path(path or ROOT))

    def __call__(self, data: Any) -> list[dict[str, Any]]:
        return self.service.answer(data)
