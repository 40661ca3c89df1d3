"""Rules about several sources: whether each gets its share, and how often it is gone through."""

from math import log

import numpy as np

from ...core.arrays import Ints, Mask, union
from ...core.intent import Mixture, Reason
from ...core.operator import Trait
from ...core.words import amount, count, listed, percent
from ..measures import Measures
from ..sources import Floats
from .rule import ONE_IN_A_MILLION, Luck, Marker, Observation, rule

_FAR, _TIMES = 0.15, 2  # a share is far from another by this difference, or by this factor
_SUSPICIOUS = 4.5  # as -log of a chance; other seeds then tell whether it was luck
_MOST = 0.9  # of the rows; an epoch with fewer is short
_TENTHS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "last")


def draws_alike(measures: Measures, files: bool = False) -> int:
    """How many draws one throw of the dice may decide: a batch or a file, in every copy that has the same seed."""
    run, join = measures.run, measures.run.intent.join
    if join:
        return (1 if measures.sources.draws_batches else join.item_rows) * len(run.train) * measures.workers
    together = max((each.rows_per_item for each in run.intent.buffers if files or not each.of_files), default=1)
    return together * len(run.train)


def _surprise(counts: Ints, asked: Floats) -> Floats:
    """The exponent of Chernoff's bound on each source's count, among independent draws."""
    draws, share = counts.sum(axis=-1, keepdims=True), np.clip(asked, 1e-12, 1 - 1e-12)
    hits, misses = (np.maximum(each, 1e-12) for each in (counts, draws - counts))
    draws = np.maximum(draws, 1e-12)
    surprise: Floats = hits * np.log(hits / (draws * share)) + misses * np.log(misses / (draws * (1 - share)))
    return surprise


def _so_far(measures: Measures) -> Floats:
    """By epoch and source, the most surprising count since the epoch's start.

    Sources in proportion to their weights run out a little apart. That can empty the last tenth, but not sway this.
    """
    surprise: Floats = _surprise(measures.sources.tenths.cumsum(axis=1), measures.sources.asked).max(axis=1)
    return surprise


def _shares(measures: Measures) -> Floats:
    tenths = measures.sources.tenths
    draws = tenths.sum(axis=2, keepdims=True)
    return np.where(draws, tenths / np.maximum(draws, 1), measures.sources.asked)


def _far(measures: Measures) -> Mask:
    """By epoch, tenth and source."""
    found, asked = _shares(measures), measures.sources.asked
    far: Mask = (abs(found - asked) > _FAR) | (found > _TIMES * asked) | (found < asked / _TIMES)
    return far


def _tries(measures: Measures) -> float:
    """Each epoch and each source is another chance of an accident."""
    return log(len(measures.epochs) * (len(measures.sources.names) - 1))


def _strays(measures: Measures) -> Mask:
    """By epoch, tenth and source: far from its share, and hardly by luck."""
    run, far = measures.run, _far(measures)
    if not run.intent.mixture and not run.intent.shuffles and not run.intent.splits:
        return far  # nothing is left to chance
    surprise = _surprise(measures.sources.tenths, measures.sources.asked)
    if run.intent.join:
        surprise[:, -1] = 0
    surprise = np.maximum(surprise, _so_far(measures)[:, None]) / draws_alike(measures)
    return far & (surprise > _SUSPICIOUS + _tries(measures))


def _is_no_accident(measures: Measures) -> bool:
    surprise = (_so_far(measures) * _far(measures).any(axis=1)).max() / draws_alike(measures, files=True)
    return bool(surprise > ONE_IN_A_MILLION + _tries(measures))


def _of_sources(measures: Measures, chosen: Mask) -> Marker:
    return lambda epoch, rows: chosen[measures.run.storage.sources_of(rows)]


@rule(
    "mixture-drift",
    when=f"in some tenth of an epoch, a source's share is over {_FAR} from its share of the weights (of the rows, "
    "with no join), or under half or over twice that, beyond luck",
    usual_fix="repeat each source; a full buffer",
    why="The weights hold only while every source has rows, and sources that are merely concatenated come one after "
    "another. The model then ends each epoch on one kind of data, and half forgets the others.",
    suspects=[Trait.JOINS, Trait.SHUFFLES],
    luck=Luck(_is_no_accident, rows_in_a_log=200, spares_large_runs=False),
)
def mixture_drift(measures: Measures) -> Observation | None:
    if not measures.run.storage.data.sources or not (strays := _strays(measures)).any():
        return None
    sources, intent, epoch = measures.sources, measures.run.intent, int(strays.any(axis=(1, 2)).argmax())
    source, fate = (intent.join and _ran_out(measures, epoch, strays[epoch])) or _worst(measures, epoch, strays[epoch])
    basis = "weights" if intent.mixture else "draws" if intent.balances else "rows"
    asked = f"{sources.names[source]} has {percent(sources.asked[source])} of the {basis}"
    return Observation(
        f"{asked}, but {fate} of epoch {epoch + 1}.",
        marks=_of_sources(measures, np.arange(len(sources.names)) == source),
        places=frozenset(np.flatnonzero(strays.any(axis=(0, 1))).tolist()),
    )


def _ran_out(measures: Measures, epoch: int, strays: Mask) -> tuple[int, str] | None:
    """The source that ends first is the cause; the others only fill its place."""
    tenths = measures.sources.tenths[epoch]
    gone = np.flatnonzero(strays[-1] & (tenths[-1] == 0)).tolist()
    if not gone:
        return None
    if absent := [each for each in gone if not tenths[:, each].any()]:
        return absent[0], "0%"
    draws = measures.sources.draws(measures.run.merged[epoch])
    last, source = min((int(np.flatnonzero(draws == each)[-1]), each) for each in gone)
    return source, f"none of it comes after {percent((last + 1) / len(draws))}"


def _worst(measures: Measures, epoch: int, strays: Mask) -> tuple[int, str]:
    found, asked = _shares(measures)[epoch], measures.sources.asked
    excess = np.where(strays, abs(found - asked) + 1e-6 * (found > asked), -1)  # of two, name the one that crowds
    tenth, source = divmod(int(excess.argmax()), len(asked))
    return source, f"{percent(found[tenth, source])} of the {_TENTHS[tenth]} tenth"


def _times(passes: float) -> str:
    if amount(passes) == "1":
        return "once" if passes == 1 else "about once"
    return "under 0.1 times" if 0 < passes < 0.1 else f"{amount(passes)} times"


@rule(
    "source-repeated",
    when="a join or its weights go through a source more than once in an epoch",
    note_if="always",
    why="A small source with a large weight is gone through again and again. That may be what you want, but after a "
    "few passes the model starts to learn its rows by heart, while rows of the large sources wait.",
    suspects=[Trait.JOINS],
)
def source_repeated(measures: Measures) -> Observation | None:
    if not measures.run.intent.mixture or not measures.sources.repeated.any():
        return None
    sources, (passes, when) = measures.sources, usual_passes(measures)
    first, *others = np.argsort(-passes, kind="stable").tolist()
    rest = listed([f"{sources.names[at]} {_times(passes[at])}" for at in others])
    message = f"{sources.names[first]} is seen {_times(passes[first])} {when}, {'and ' * (len(others) == 1)}{rest}."
    return Observation(message + _never_seen(measures), False, _of_sources(measures, sources.repeated))


def usual_passes(measures: Measures) -> tuple[Floats, str]:
    """Through each source, and when: on average, or in the worst epoch if epochs differ."""
    each = measures.sources.passes
    mean = each.mean(axis=0)
    if (np.ptp(each, axis=0) > 0.25 * np.maximum(mean, 1)).any() or mean.max() <= 1:
        epoch = int(each.max(axis=1).argmax())
        return each[epoch], f"in epoch {epoch + 1}"
    return mean, "in each epoch"


def _never_seen(measures: Measures) -> str:
    if len(seen := union([measures.trained, measures.validated])) == measures.run.storage.size:
        return ""
    return f" In {count(len(measures.epochs), 'epoch')}, {lacking(measures, seen)} never comes."


@rule(
    "short-epoch",
    when="endless sources have no `steps_per_epoch`, and a join that stops with the first leaves an epoch under "
    f"{_MOST:.0%} of the rows",
    note_if="always",
    why="Repeated sources never end, so an epoch has to be given a length. Without one, it is as long as the pipeline "
    "would be without its repeats, and this join would then stop with the first source that runs out. No row is lost "
    "for good, but the same number of epochs trains on far less. Set the steps per epoch.",
    suspects=[Trait.JOINS],
)
def short_epoch(measures: Measures) -> Observation | None:
    run, join = measures.run, measures.run.intent.join
    if not join or not (join.ends_with_first and join.measures_epochs) or run.steps_per_epoch is None:
        return None
    if join.leaves_rows or join.cut_elsewhere or run.intent.endless_epoch or not all(join.shares):
        return None  # other findings tell of these
    rows, meant = len(run.merged[0].rows), measures.training_rows
    if rows + _remainders(measures, join) >= meant or rows >= _MOST * meant:
        return None
    return Observation(
        f"An epoch has only {rows:,} of the {meant:,} rows: with no steps per epoch, it ends where {join.by.text} "
        f"would run out. The next goes on from there.{_never_seen(measures)}",
        False,
    )


def oversampled(measures: Measures, rows: Ints) -> Mask:
    """Which rows are of a source that a sampler's weights repeat. `source-repeated` alone tells of those."""
    if not measures.run.intent.mixture or not measures.run.intent.replacement:
        return np.zeros(len(rows), bool)
    return measures.sources.repeated[measures.run.storage.sources_of(rows)]


def of_the_others(measures: Measures) -> str:
    """Such as " of web", for a count of repeats that leaves out the `oversampled` rows."""
    if not measures.run.intent.mixture or not measures.run.intent.replacement or not measures.sources.repeated.any():
        return ""
    others = [measures.sources.names[at] for at in np.flatnonzero(~measures.sources.repeated)]
    return f" of {' or '.join(others) if len(others) < 4 else 'the sources that are not repeated'}"


def lacking(measures: Measures, present: Ints) -> str:
    """Such as "60% of web and all of code"."""
    sources = measures.sources
    shares = zip(sources.names, (1 - sources.count(present) / sources.sizes).tolist(), strict=True)
    return listed([f"{'all' if share == 1 else percent(share)} of {name}" for name, share in shares if share])


def without_weight(measures: Measures) -> list[str]:
    """The sources that never come, since their weight is 0."""
    mixture = measures.run.intent.mixture
    if not mixture or all(mixture.shares):
        return []
    sources = measures.sources  # a join may fall back on one, once all others have run out
    return [sources.names[at] for at in np.flatnonzero(sources.asked + sources.count(measures.trained) == 0)]


def _weightless(measures: Measures) -> Reason | None:
    if not (mixture := measures.run.intent.mixture) or not (absent := without_weight(measures)):
        return None
    return Reason(f"With a weight of 0, {listed(absent)} can never come.", mixture.by.operator)


def _remainders(measures: Measures, join: Mixture) -> int:
    """The most rows that dropping short batches can cost."""
    rows = ((measures.run.intent.batch_rows or 1) - 1) * len(measures.run.train) * measures.workers
    return rows * (len(join.shares) if join.item_rows > 1 else 1)


def never_drawn(measures: Measures) -> Observation | None:
    """A source without weight is missed even where no pass is finished."""
    if not (cause := _weightless(measures)):
        return None
    return Observation(cause.text, operator=cause.operator)


def cut_short(measures: Measures, missed: int, explained: bool) -> Reason | None:
    """The mixture's part in so many missing rows. They are `explained` if a setting leaves some out on purpose."""
    join = measures.run.intent.join
    if (weightless := _weightless(measures)) or not join or not join.ends_with_first:
        return weightless
    if join.leaves_rows or not explained or (not join.cut_elsewhere and missed > _remainders(measures, join)):
        return Reason(f"{join.by.text} stops when the first source runs out.", join.by.operator)
    return None
