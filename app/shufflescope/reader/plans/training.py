"""The reads that train on one pipeline, and what they show in any framework."""

from dataclasses import dataclass, field

from ...core.held_out import sounds_held_out
from ..python.learning import always_learns, is_recurrent
from ..python.loop_statements import PLAYS_RANKS
from ..python.marks import ASSUMED
from ..python.places import Doubt, Place, doubt_of
from ..python.reads import Loop, Read
from ..python.script import Group, Script
from ..python.tracked import feed_of, feeds_of
from ..python.unfollowed import CALLS_UNKNOWN_CODE, MAY_SEED
from ..python.values import Stored, whole_in
from .plan import ASSUMED_EPOCHS, EVALUATES, FOLDS, SPLITS, Plan

_MOST_OTHER_FEEDS = 12


@dataclass(eq=False)
class Training:
    """The reads of one pipeline that train on it, and all others beside them."""

    script: Script
    name: str
    reads: list[Read]  # one for each epoch that was followed
    loop: Loop | None  # over the epochs
    others: list[Read]
    seen: bool  # a loop reads it; otherwise the code only builds it
    trained: bool
    read_again: Read | None = None  # it is also trained on outside these epochs
    # What its other feeds turn out to be.
    validates: bool = False  # one has other rows
    doubts: list[Doubt] = field(default_factory=list)
    if_it_validates: list[Doubt] = field(default_factory=list)
    unless_it_validates: list[Doubt] = field(default_factory=list)

    @property
    def first(self) -> Read:
        return self.reads[0]

    @property
    def shares_iterator(self) -> bool:
        """Whether one iterator runs on through all epochs."""
        if not self.seen or self.first.fit:
            return False
        if len(self.reads) == 1:
            return not self.first.looped
        return self.first.iterator is not None and self.first.iterator is self.reads[1].iterator

    @property
    def counts_epochs(self) -> bool:
        """Whether its loop is seen to train one model on, and so is not over folds or runs."""
        return bool(self.loop) and self.first.model_born is not None

    def start(self) -> Plan:
        """A plan with all that holds in any framework."""
        is_sequence = self.trained and self.first.stateful and is_recurrent(self.script)
        plan = Plan(self.name, feed_of(self.first).place, self.trained and not is_sequence)
        plan.has_labels = self.script.given.size_is_known
        plan.carries_state = is_sequence
        plan.may_carry_state = self.first.place if self.first.stateful and plan.trained else None
        plan.doubts += [doubt for read in self.reads for doubt in read.doubts]
        plan.is_handed_on = self.first.role == "escape"
        if not self.trained:
            self._without_training(plan)
        if not self.seen:
            plan.note(plan.place, "No loop reads this data here, so each epoch is taken to read it once, to its end.")
        if self.trained and sounds_held_out(self.name):
            plan.doubt(
                self.first.place, f"The weights seem to be updated on {self.name}, whose name says that it is held out."
            )
        if skips := next((read.skips for read in self.reads if read.skips), None):
            plan.doubt(skips, "This may pass over some batches, and which ones cannot be told.", "complete")
        if ASSUMED in self.first.marks:
            plan.not_exact(plan.place, "this is built from a size that is assumed")
        if self.read_again:
            plan.not_exact(self.read_again.place, "the data is read again here, and only its first reading is shown")
        if self.trained:
            self._around_the_epochs(plan)
            self._on_the_way_to_the_gradient(plan)
        if self.loop and self.loop.may_stop:
            plan.not_exact(self.loop.place, "this loop may stop early")
        if self.loop and self.loop.resumes:
            plan.not_exact(self.loop.place, "the first epoch cannot be told")
        if not self.shares_iterator and (cut := next((read for read in self.reads if read.cut_short), None)):
            plan.not_exact(cut.place, "this may not read every batch")
        return plan

    def _around_the_epochs(self, plan: Plan) -> None:
        script, first = self.script, self.first
        if self.read_again and len(self.reads) == 1 and (not first.fit or first.fit.epochs == 1):
            why = "The model is trained on this data again here, and whether in a new order is not followed."
            plan.doubt(self.read_again.place, why, "fresh")
        loops = [turn.loop for turn in first.turns if not first.has_a_new_model_in(turn.loop)]
        for event in (*script.happened(SPLITS), *script.happened(FOLDS)):
            if any(map(event.is_in, loops)):
                why = "The rows are split anew in each turn, but no new model is seen to be made, so it may know them."
                plan.doubt(event.place, why, "apart")
        for event in script.happened(MAY_SEED):
            if event.is_in(self.loop):
                plan.doubt(event.place, "This is not followed, and it may set the same seed in each epoch.", "fresh")
        for event in script.happened(PLAYS_RANKS)[:1]:
            plan.unproven.append(
                doubt_of(event.place, "Whether this loop plays the replicas cannot be told.", "shared")
            )

    def _on_the_way_to_the_gradient(self, plan: Plan) -> None:
        first = self.first
        if not first.skips and not always_learns(first):
            plan.doubt(first.place, "Only some of these batches may reach a gradient.", "complete")
        if not first.looped and first.turns and first.opened_in == first.turns:
            plan.doubt(first.place, "This opens the data anew each time, and takes only its first batch.", "complete")
        plan.is_sliced = first.is_sliced

    def _without_training(self, plan: Plan) -> None:
        """A name may choose what is shown, but only a script that is seen to do nothing but score is sound."""
        is_scored = self.first.role in ("validation", "evaluation") or bool(self.script.happened(EVALUATES))
        learner = next((read for read in self.script.reads if read.learns), None)
        is_scored &= self.seen and not learner and not self.script.stray_training
        plan.evaluates = not plan.is_handed_on and (is_scored or sounds_held_out(self.name))
        if learner:
            plan.unproven.append(
                Doubt(
                    learner.place,
                    "Gradients are taken here, but no optimizer's step or other change of the weights follows.",
                )
            )
        elif not plan.is_handed_on and (not is_scored or self.script.happened(CALLS_UNKNOWN_CODE)):
            plan.unproven.append(Doubt(self.first.place, "Nothing in this code is seen to train on these batches."))

    def epochs(self, plan: Plan) -> int:
        fit, turns = self.first.fit, self.loop.count if self.loop else 1
        each = fit.epochs if fit else 1
        if self.loop and not self.shares_iterator and len(self.reads) < min(turns or ASSUMED_EPOCHS, ASSUMED_EPOCHS):
            plan.not_exact(self.first.place, "this does not happen in every epoch")
            turns = len(self.reads)
        if self.seen and turns is not None and each is not None:
            if fit and turns > 1:
                plan.not_exact(self.first.place, "fit is called again and again")
            return max(1, int(each if each > 1 else turns))
        where = self.loop.place if self.loop else self.first.place
        plan.note(where, f"The code does not give the number of epochs; {ASSUMED_EPOCHS} are shown.")
        return ASSUMED_EPOCHS

    def replicas(self, plan: Plan, group: Group | None, told: Stored = None) -> int:
        """`told` is the number that a sampler or a shard was given."""
        script = self.script
        if (count := whole_in(told)) is not None:
            script.demand_replicas(told)
            if group and not group.assumed and group.size != count:
                plan.doubt(plan.place, f"The data is cut into {count:,} shares for {group.size:,} processes.")
            return count
        if not group or not group.assumed:
            return group.size if group else 1
        for key in script.branched.intersection({*script.demanded, *script.way}):
            value = script.way.get(key, script.choices[key].default)
            if script.choices[key].counts_replicas and isinstance(value, int) and value <= 1:
                return 1  # the code branches on their number, and this is the way with one
        plan.note(group.place, f"The number of replicas cannot be told from this code; {group.size} are assumed.")
        plan.not_exact(group.place, "the number of replicas is assumed")
        plan.assume(f"{group.size} replicas")
        return group.size

    def in_epoch(self, read: Read) -> int | None:
        """The turn of the epoch loop in which a read happens; -1 stands for the later ones."""
        turn = next((turn for turn in read.turns if turn.loop is self.loop), None)
        return None if turn is None else -1 if turn.index is None else turn.index

    def follows_each_epoch(self, reads: list[Read]) -> bool:
        """Whether these are one whole read after each epoch, and nothing else."""
        if any(read.is_untaken or read.cut_short or read.guards != self.first.guards for read in reads):
            return False
        if self.first.fit:
            return len(reads) == 1 and reads[0].place == self.first.place
        later = [-1] if self.loop and (self.loop.count or 0) != len(self.reads) else []
        in_turn = [self.in_epoch(read) for read in reads] == [*map(self.in_epoch, self.reads), *later]
        return in_turn and all(one.number < other.number for one, other in zip(self.reads, reads, strict=False))

    def is_after(self, read: Read) -> bool:
        """Whether it comes when training is over, and so cannot change its order."""
        in_fit = bool(self.first.fit) and read.place == self.first.place
        return read.number > self.reads[-1].number and self.in_epoch(read) is None and not in_fit

    def other_feeds(self) -> list[list[Read]]:
        """The reads of each other feed, from the start of training on."""
        found = dict[object, list[Read]]()
        for read in self.others:
            if not self.seen or read.number > self.first.number:
                found.setdefault((feed_of(read).identity(), self.script.name_of(read.feed)), []).append(read)
        feeds = list(found.values())
        for reads in feeds[_MOST_OTHER_FEEDS:][:1]:
            why = f"Only the first {_MOST_OTHER_FEEDS} other pipelines were held against the training's rows."
            self.doubts.append(doubt_of(reads[0].place, why, "apart", "alike"))
        return feeds[:_MOST_OTHER_FEEDS]

    def is_shared(self, place: Place) -> bool:
        """Whether the same line also builds another pipeline, whose order may matter, as that of predictions does."""
        own = {each for read in self.reads for each in (read.feed, *feed_of(read).made_from())}
        others = (each for feed in feeds_of(self.script) for each in (feed, *feed.made_from()) if each not in own)
        return any(each.place == place for each in others) and len({read.feed for read in self.reads}) == 1

    def finish(self, plans: list[Plan]) -> list[Plan]:
        """Adds what the other feeds have shown."""
        for plan in plans:
            plan.doubts += self.if_it_validates if self.validates else self.unless_it_validates
        plans[0].doubts += self.doubts
        plans[0].arising |= {"apart"} if self.validates else set()
        return plans

    def is_a_peek(self, read: Read) -> bool:
        return read.cut_short and read.role != "validation" and not (read.looped and self.in_epoch(read) is not None)

    def is_held_out(self, read: Read, *names: str) -> bool:
        """Whether the code says that these rows are for validation. Where it does not, an overlap is only doubted."""
        return read.role == "validation" or any(map(sounds_held_out, (self.script.name_of(read.feed), *names)))
