"""A job that dies and is restarted, as tf.data code. Building the pipeline again starts all of its seeds afresh."""

from ...core.operator import Trait, any_has
from ...core.scenario import BaseScenario, Restart
from ...core.write import call, indent
from .model import running_stages

_READ = [
    "def read(iterator, steps=None):",
    "    return [item.numpy().tolist() for item in itertools.islice(iterator, steps)]",
]
_DIED = ["class Died(Exception):", "    pass"]
_AFRESH = "# The job has died. From here on, only what a new process would have is used."


def snippet(scenario: BaseScenario) -> list[str]:
    restart = scenario.restart
    if restart is None:
        return []
    if restart.restore == "state":
        return ["tf.train.Checkpoint(iterator=iterator).read(path)  # after the restart"]
    if restart.restore == "skip" and scenario.loop == "for":
        return ["iterator = itertools.islice(ds, steps_done, None)  # after the restart"]
    return []


def script(
    scenario: BaseScenario, building: list[str], steps: object, validates: bool
) -> tuple[list[list[str]], list[str]]:
    """The definitions that it needs, and the lines of `run`."""
    assert scenario.restart
    if scenario.restart.restore == "state" and not any_has(running_stages(scenario), Trait.READS_AHEAD):
        building = [*building, "ds = ds.prefetch(1)  # TensorFlow would add one itself, whose depth varies"]
    datasets = "ds, validation" if validates else "ds"
    build = ["def build(rank):", *indent([*building, f"return {datasets}"])]
    start = f"{datasets} = build(rank)"
    if scenario.loop == "fit":
        return [_DIED, build], _fit(scenario.restart, start, steps, validates)
    return [_READ, build], _for_loop(scenario.restart, start, steps, validates)


def _for_loop(restart: Restart, start: str, steps: object, validates: bool) -> list[str]:
    validate = ['epochs["validation"].append(read(validation))'] * validates
    reading = "read(ds)" if steps is None else f"read(iterator, {steps})"
    epoch = indent([f'epochs["train"].append({reading})', *validate])
    earlier = [f"for _ in range({restart.epoch}):", *epoch] * bool(restart.epoch)
    saving, restoring = [], []
    if restart.restore == "state":
        saving = [
            "time.sleep(0.1)  # stands for the last training step, during which TensorFlow reads ahead",
            "folder = tempfile.TemporaryDirectory()",
            'path = tf.train.Checkpoint(iterator=iterator).write(os.path.join(folder.name, "state"))',
        ]
        restoring = ["tf.train.Checkpoint(iterator=iterator).read(path).assert_consumed()", "folder.cleanup()"]
    elif restart.restore == "skip":
        done = restart.step if steps is None else 'sum(map(len, epochs["train"]))'
        restoring = [f"read(iterator, {done})  # thrown away"]
    return [
        start,
        *([*earlier, "iterator = iter(ds)"] if steps is None else ["iterator = iter(ds)", *earlier]),
        f'epochs["train"].append(read(iterator, {restart.step}))',
        *saving,
        "",
        _AFRESH,
        start,
        "iterator = iter(ds)",
        *restoring,
        f'epochs["train"][-1] += {call("read", "iterator", None if steps is None else f"{steps} - {restart.step}")}',
        *validate,
        f"for _ in range({restart.epoch + 1}, EPOCHS):",
        *epoch,
    ]


def _fit(restart: Restart, start: str, steps: object, validates: bool) -> list[str]:
    validation = "validation" if validates else None
    skips, death = restart.restore == "skip", f"({restart.epoch}, {restart.step})"
    # To skip what an iterator delivered in earlier epochs, fit goes through those again, and trains on nothing.
    replays = skips and steps is not None
    again = {
        "initial_epoch": 0 if replays else restart.epoch,
        "validation_freq": f"list(range({restart.epoch + 1}, EPOCHS + 1))" if replays and validates else None,
    }
    cut = [
        f"    if (model.epoch, model.done) == ({restart.epoch}, {steps} - {restart.step}):",
        "        model.stop_training = True  # this epoch has had all of its steps",
    ]
    return [
        "for stream in epochs.values():",
        "    stream += [[] for _ in range(EPOCHS)]",
        "",
        "def fit(on_step, first=(0, 0), **options):",
        f"    {start}",
        "    model = Recorder()",
        "",
        "    def note(name, batch):",
        '        if name == "validation" or (model.epoch, model.done) >= first:',
        "            epochs[name][model.epoch].append(batch.numpy().tolist())",
        "",
        "    def reach(epoch, done):",
        "        model.epoch, model.done = epoch, done",
        "        on_step(model)",
        "",
        "    model.note = note",
        "    model.compile(run_eagerly=True)",
        "    callback = keras.callbacks.LambdaCallback(",
        "        on_epoch_begin=lambda epoch, logs: reach(epoch, 0),",
        "        on_train_batch_end=lambda step, logs: reach(model.epoch, step + 1),",
        '        on_epoch_end=lambda epoch, logs: setattr(model, "stop_training", False),',
        "    )",
        f"    options |= {call('dict', steps_per_epoch=steps, validation_data=validation, verbose=0)}",
        "    model.fit(ds, epochs=EPOCHS, callbacks=[callback], **options)",
        "",
        "def die(model):",
        f"    if (model.epoch, model.done) == {death}:",
        "        raise Died",
        "",
        "def go_on(model):",
        *(cut if steps is not None and not skips else ["    pass"]),
        "",
        "try:",
        "    fit(die)",
        "except Died:",
        "    pass",
        "",
        _AFRESH,
        call("fit", "go_on", first=death if skips else None, **again),
    ]
