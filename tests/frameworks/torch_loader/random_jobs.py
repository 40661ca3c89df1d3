"""Random sources and restarts."""

from itertools import pairwise


def cut_into_sources(rng, data, most_files=1):
    size = data["size"]
    ends = [0, *sorted(rng.sample(range(1, size), min(size - 1, rng.randint(1, 3)))), size]
    data["files"] = 1
    data["sources"] = [
        {"name": f"source {index}", "size": end - start, "files": rng.randint(1, most_files)}
        for index, (start, end) in enumerate(pairwise(ends))
    ]


def restart(rng, most_steps, may_save=True):
    """In one of three epochs, and often at its very start or end."""
    step = rng.choice([0, most_steps, *(rng.randint(0, most_steps) for _ in range(4))])
    return {
        "epoch": rng.randrange(3),
        "step": step,
        "restore": rng.choice(["epoch", "skip", *["state"] * 2 * may_save]),
    }
