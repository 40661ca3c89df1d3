"""A MapDataset: which rows lie at which index."""
