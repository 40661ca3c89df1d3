"""One request, as a job sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from ..core.errors import ScenarioError, explain
from ..core.json_text import parse_json
from ..core.meter import Meter
from ..document import Scenario, from_document

M = TypeVar("M", bound=BaseModel)
_MAX_ENTRIES = 50_000
_SCENARIOS = ("scenario", "pinned", "script")


def _entries(value: object, depth: int) -> int:
    parts = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    return (
        len(parts)
        if len(parts) > _MAX_ENTRIES or not depth
        else len(parts) + sum(_entries(part, depth - 1) for part in parts)
    )


@dataclass(frozen=True)
class JobRequest:
    """What a job is given. A body is read as JSON whatever its declared type, so that a plain `curl --data` works."""

    body: bytes
    query: dict[str, str]
    meter: Meter
    progress: Any = None  # what an unfinished job left for its next part

    def json(self) -> object:
        return parse_json(self.body)

    def scenario(self) -> Scenario:
        return from_document(self.json())

    def parsed(self, model: type[M]) -> M:
        document = self.json()
        # pydantic would list an error for each of a million bad entries. A scenario guards itself.
        rest = (
            [value for name, value in document.items() if name not in _SCENARIOS] if isinstance(document, dict) else []
        )
        if _entries(rest, 4) > _MAX_ENTRIES:
            raise ScenarioError((), "This request has far more in it than its route takes.")
        try:
            return model.model_validate(document)
        except ValidationError as error:
            raise explain(error) from None


@dataclass(frozen=True)
class Unfinished(Generic[M]):
    """An answer so far. It is sent as one line, and the job is called again with `progress`."""

    answer: M
    progress: object


Job = Callable[[JobRequest], BaseModel | Unfinished[Any]]
