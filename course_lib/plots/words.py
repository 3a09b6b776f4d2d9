"""Text for figures."""


def counted(count: int, thing: str) -> str:
    """Write "1 cluster" or "3 clusters"."""
    return f"{count} {thing}{'s' * (count != 1)}"


def number(value: float, form: str = ",g") -> str:
    """Format a number with a true minus sign, as the axes do."""
    return format(value, form).replace("-", "−")
