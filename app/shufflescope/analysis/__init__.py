"""What a run shows: measures, then findings. Private."""
