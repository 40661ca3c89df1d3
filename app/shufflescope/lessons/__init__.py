"""Teaching material, kept as data. Private."""
