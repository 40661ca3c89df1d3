"""What an expert would try on any DataLoader."""

from ...core.editor import Candidates, PipelineEditor


def restores(pipeline: PipelineEditor) -> Candidates:
    yield "Save and load a StatefulDataLoader's state", pipeline.configured("restart", restore="state")
    yield "Skip the batches that were trained on", pipeline.configured("restart", restore="skip")
