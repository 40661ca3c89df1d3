"""One request, as a job sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ..engine.meter import Meter
from ..scenario.document import Scenario, from_document, parse_json
from ..scenario.errors import explain

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Call:
    """The body is JSON whatever its declared type, so that a plain `curl --data` works."""

    body: bytes
    query: dict[str, str]
    meter: Meter

    def json(self) -> object:
        return parse_json(self.body)

    def scenario(self) -> Scenario:
        return from_document(self.json())

    def parsed(self, model: type[M]) -> M:
        try:
            return model.model_validate(self.json())
        except ValidationError as error:
            raise explain(error) from None


Job = Callable[[Call], object]  # returns what JSON can hold
