"""Find text that runs off a figure or into other text."""

from itertools import combinations
from unittest.mock import patch

from matplotlib.text import Text


def faults(figure):
    figure.draw_without_rendering()
    with patch.object(Text, "draw", autospec=True) as draw:
        figure.draw_without_rendering()
    drawn = {call.args[0] for call in draw.call_args_list}
    texts = [text for text in drawn if text.get_visible() and text.get_text().strip()]
    boxes = {text: Text.get_window_extent(text).padded(-1) for text in texts}
    found = [
        f"{text.get_text()!r} is cut off"
        for text, box in boxes.items()
        if not all(figure.bbox.contains(*corner) for corner in box.corners())
    ]
    # The box around slanted text is far larger than its letters.
    square = [text for text in texts if text.get_rotation() % 90 == 0]
    return found + [
        f"{a.get_text()!r} overlaps {b.get_text()!r}"
        for a, b in combinations(square, 2)
        if boxes[a].overlaps(boxes[b])
    ]
