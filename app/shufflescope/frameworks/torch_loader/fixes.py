"""What an expert would try on any DataLoader."""

from ...core.editor import Candidates, PipelineEditor


def restores(pipeline: PipelineEditor) -> Candidates:
    yield "Use a StatefulDataLoader", pipeline.configured("restart", restore="state")
    yield "Skip ahead", pipeline.configured("restart", restore="skip")
