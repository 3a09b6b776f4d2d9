"""Small pieces of what tables and data sets show to their reader."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches

_TABLE = (
    "<table><caption style='text-align:left'>{{ caption }}</caption>"
    "{% if header %}<tr>{% for cell in header %}<th>{{ cell }}</th>{% endfor %}</tr>{% endif %}"
    "{% for row in rows %}<tr><th style='text-align:left'>{{ row[0] }}</th>"
    "{% for cell in row[1:] %}<td{% if not header %} style='text-align:left'{% endif %}>"
    "{{ cell }}</td>{% endfor %}</tr>{% endfor %}</table>"
)


def html_table(header: Sequence[str], rows: Iterable[Sequence[str]], caption: str) -> str:
    """Return an HTML table in which every cell stays plain text."""
    from jinja2 import Template

    return Template(_TABLE, autoescape=True).render(header=header, rows=rows, caption=caption)


def unknown_name(kind: str, name: str, known: Sequence[str]) -> str:
    """Say that there is no such name, and suggest the nearest ones."""
    close = get_close_matches(str(name), known, cutoff=0.5) or known[:8]
    advice = f" Try {', '.join(map(repr, close))}." if close else ""
    return f"There is no {kind} {name!r}.{advice}"


def some(items: Sequence[str], shown: int = 4) -> str:
    """List the first few items."""
    return ", ".join(items[:shown]) + (", …" if len(items) > shown else "")


def rounded(value: float) -> str:
    """Write six digits, or a large number in full.

    >>> rounded(2 / 3), rounded(31627506.0)
    ('0.666667', '31,627,506')
    """
    return f"{value:,.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:,.6g}"


def period(years: Collection[int]) -> str:
    """Write years as 2014, or as 2005–2014."""
    return str(min(years)) + (f"–{max(years)}" if len(years) > 1 else "")


def first_notes(notes: list[str], shown: int = 12) -> list[str]:
    """Return the first few notes, and say where the rest are."""
    return notes[:shown] + [f"All {len(notes):,} notes are in .notes."] * (len(notes) > shown)
