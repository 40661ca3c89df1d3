"""Wrong sources, joins and restarts get a 422 that names the field and what would work."""

import pytest

from tests.support.scenarios import batch, op, shuffle, tf, torch

TWO = {"size": 12, "sources": [{"name": "web", "size": 8}, {"name": "code", "size": 4}]}
JOIN = op("sample_from_datasets", seed=1)
DIES = {"epoch": 1, "step": 2, "restore": "skip"}


@pytest.mark.parametrize(
    ("document", "loc", "said"),
    [
        (tf(TWO, JOIN | {"weights": [1, -1]}), "pipeline 0 weights 1", "at least 0"),
        (tf(TWO, JOIN | {"weights": [1, "2"]}), "pipeline 0 weights 1", "a number"),
        (tf(TWO, JOIN | {"weights": [0, 0]}), "pipeline 0 weights", "raise at least one"),
        (tf(TWO, JOIN | {"weights": [1]}), "pipeline 0 weights", "give 2 weights"),
        (torch(TWO, sampler={"kind": "weighted", "weights": [1]}), "loader sampler weights", "give 2 weights"),
        (tf(TWO | {"size": 13}), "data sources", "set size to 12"),
        (tf({"size": 8, "sources": TWO["sources"][:1]}), "data sources", "2 to 32"),
        (tf({"size": 16, "sources": TWO["sources"][:1] * 2}), "data sources 1 name", "rename one"),
        (tf(TWO, shuffle(4) | {"sources": ["wbe"]}, JOIN), "pipeline 0 sources", '"web"'),
        (tf(TWO, JOIN, shuffle(4) | {"sources": ["web"]}), "pipeline 1 sources", "before a join"),
        (tf(TWO, JOIN, op("choose_from_datasets")), "pipeline 1", "only one join"),
        (tf(12, JOIN), "pipeline 0", "add them to the data"),
        (tf(12, batch(4), restart=DIES | {"step": 4}), "restart step", "at most 3"),
        (tf(12, batch(4), restart=DIES | {"epoch": 3}), "restart epoch", "at most 2"),
        (tf(12, restart=DIES | {"restore": "all"}), "restart restore", '"state"'),
    ],
)
def test_it_is_refused(client, document, loc, said):
    reply = client.post("/api/v1/order", json=document)
    assert reply.status_code == 422
    (cause,) = reply.json()["detail"]
    assert " ".join(map(str, cause["loc"])) == loc
    assert said in cause["msg"]
