"""Code for a DataLoader that reads shards of ids."""

from ...core.data import Data
from ...core.write import call, id_range, preshuffled_ids
from .model import LoaderSettings


def loader_call(loader: LoaderSettings, kind: str = "DataLoader", **more: str | None) -> str:
    settings = loader.model_dump(exclude_defaults=True, include=set(LoaderSettings.model_fields))
    # As text, so that batch_size=None is written too.
    return call(kind, "dataset", **{name: str(value) for name, value in settings.items()}, **more)


def _stored_ids(data: Data) -> str:
    return call("np.arange", *id_range(data)) if data.preshuffle_seed is None else preshuffled_ids(data)


def write_shards(data: Data, suffix: str, write_one: list[str]) -> list[str]:
    """A function that stores the ids in files, source by source. `write_one` puts `rows` into `path`."""
    if data.sources:
        own = (data.of_source(index) for index in range(len(data.sources)))
        ids = [
            "    parts = [",
            *(f"        *np.array_split({_stored_ids(each)}, {each.files})," for each in own),
            "    ]",
        ]
    else:
        ids = [f"    ids = {_stored_ids(data)}"]
    return [
        "def write_shards(folder):",
        *ids,
        f'    paths = [f"{{folder}}/{{number}}.{suffix}" for number in range({data.file_count})]',
        f"    for path, rows in zip(paths, {'parts' if data.sources else 'np.array_split(ids, len(paths))'}):",
        *(f"        {line}" for line in write_one),
        "    return paths",
    ]


IN_A_FOLDER = [
    "with tempfile.TemporaryDirectory() as folder:",
    "    shards = write_shards(folder)",
    "    results = [run(rank) for rank in range(REPLICAS)]",
]
