"""The settings of a DataLoader that mean the same whatever dataset it reads."""

from typing import Annotated, Self

from pydantic import model_validator

from ...core.errors import fail_validation
from ...core.fields import Control, Count, Flag, Model, Natural


class LoaderSettings(Model):
    card_title = "DataLoader"

    batch_size: Annotated[
        Count | None, Control("Batch size", "Rows in a batch. Empty leaves them unbatched.", slider=1024, empty="None")
    ] = 1
    num_workers: Annotated[
        Natural, Control("Workers", "How many processes load rows for each replica. With 0, it loads them itself.")
    ] = 0
    drop_last: Annotated[Flag, Control("Drop last", "Throw away a short last batch.", more=True)] = False
    persistent_workers: Annotated[
        Flag, Control("Persistent workers", "Keep the workers, and their state, between epochs.", more=True)
    ] = False

    @model_validator(mode="after")
    def _as_dataloader_checks(self) -> Self:
        if self.persistent_workers and not self.num_workers:
            fail_validation(("persistent_workers",), "DataLoader needs num_workers above 0 for persistent_workers.")
        if self.batch_size is None and self.drop_last:
            fail_validation(
                ("drop_last",), "DataLoader refuses drop_last without a batch_size; set one, or unset drop_last."
            )
        return self
