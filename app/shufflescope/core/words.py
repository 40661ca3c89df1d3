"""Numbers in sentences."""

from itertools import pairwise


def count(number: int, noun: str, plural: str = "") -> str:
    """count(2, "batch", "batches") is "2 batches"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}".replace(".0%", "%") if share < 0.1 or share > 0.99 else f"{share:.0%}"


def listed(parts: list[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def size_text(size: float) -> str:
    """A number of bytes in decimal units, as data sets are described: 150 kB, 16 GB."""
    for unit in ("B", "kB", "MB", "GB", "TB"):
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{amount(size)} PB"


def amount(number: float) -> str:
    """Three digits at most after rounding, yet never an exponent."""
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.1f}".removesuffix(".0")


def lines_in_words(numbers: list[int], most: int = 4) -> str:
    """Such as "lines 1 to 3, 7 and 12 more"."""
    starts = [at for at, number in enumerate(numbers) if not at or number != numbers[at - 1] + 1]
    runs = list(pairwise([*starts, len(numbers)]))[:most]
    parts = [f"{numbers[start]}" + f" to {numbers[stop - 1]}" * (stop - start > 1) for start, stop in runs]
    rest = len(numbers) - runs[-1][1]
    return f"line{'s' * (len(numbers) > 1)} {', '.join(parts)}" + f" and {rest:,} more" * bool(rest)
