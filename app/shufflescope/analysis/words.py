"""Numbers in sentences."""


def count(number: int, noun: str, plural: str = "") -> str:
    """count(2, "batch", "batches") is "2 batches"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def amount(number: float) -> str:
    """Three digits at most after rounding, yet never an exponent."""
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.1f}".removesuffix(".0")
