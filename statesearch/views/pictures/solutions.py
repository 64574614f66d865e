"""Draws one moment of a solution, on a board or as text."""

from attrs import evolve
from PIL import Image, ImageDraw

from statesearch.drawing import Board
from statesearch.views.pictures.style import Painter, colours, font_of
from statesearch.views.scene import Run, outcome_text

_MOST_LINES, _MOST_LETTERS = 100, 200  # of a state as text


def board_picture(
    board: Board, roles: dict[str, tuple[str, str]], run: Run, step: float, side: int
) -> tuple[Image.Image, str]:
    step = min(step, len(run.frames) - 1)
    unit = max(min(side // max(board.width, board.height), 200), 2)
    image = Image.new("RGB", (board.width * unit, board.height * unit), colours()["ground"])
    pen = ImageDraw.Draw(image)

    def box(x: float, y: float, width: int, height: int, gap: float) -> tuple[float, ...]:
        return tuple(unit * each for each in (x + gap, y + gap, x + width - gap, y + height - gap))

    for x, y in board.walls:
        pen.rectangle(box(x, y, 1, 1, 0), colours()["wall"])
    for x, y in board.targets:
        pen.rounded_rectangle(box(x, y, 1, 1, 0.2), unit // 10, None, colours()["main"], max(1, unit // 20))
    for x, y, dx, dy in board.exits:  # an arrow in the last cell, pointing out
        shape = (0.1, -0.25), (0.45, 0), (0.1, 0.25)
        arrow = [(x + 0.5 + a * dx + b * dy, y + 0.5 + a * dy + b * dx) for a, b in shape]
        pen.polygon([(unit * u, unit * v) for u, v in arrow], colours()["path"])
    before, after, part = run.frames[int(step)], run.frames[-int(-step // 1)], step % 1
    for piece, later in zip(before, after, strict=True):
        if piece and later:
            x, y = piece.x + (later.x - piece.x) * part, piece.y + (later.y - piece.y) * part  # type: ignore[assignment]
            piece = evolve(piece, x=x, y=y)
        elif part >= 0.5:
            piece = later
        if piece is None:
            continue
        our_ink = colours()["text" if piece.role == "plain" else "page"]
        fill, ink = roles.get(piece.role) or (colours()[piece.role], our_ink)
        player = piece.role == "player"
        corners = box(piece.x, piece.y, piece.width, piece.height, 0.15 if player else 0.05)
        pen.rounded_rectangle(corners, unit * (0.33 if player else 0.12), fill)
        middle = unit * (piece.x + piece.width / 2), unit * (piece.y + piece.height / 2)
        pen.text(middle, piece.label, ink, font_of(max(1, unit * 2 // 5)), "mm")
    return image, _move_caption(run, int(step), step == len(run.frames) - 1)


def _move_caption(run: Run, step: int, is_last: bool) -> str:
    caption = f"Move {step}" + (f": {run.captions[step][0]}" if 1 <= step < len(run.captions) else "")
    if not run.result:
        return outcome_text(run.result)
    return f"{caption}; total {outcome_text(run.result)}" if is_last else caption


def text_painter(run: Run, side: int) -> Painter:
    """Each letter gets a cell of its own, as in a terminal."""
    texts = [
        [line[:_MOST_LETTERS] for line in text.expandtabs().splitlines()[:_MOST_LINES]] or [""]
        for _, text in run.captions
    ]
    columns, rows = 2 + max(len(line) for lines in texts for line in lines), 1 + max(map(len, texts))
    size = max(12, min(64, int(side / (0.7 * columns)), int(side / (1.3 * rows))))
    wide, tall = 0.7 * size, 1.3 * size

    def paint(step: float) -> tuple[Image.Image, str]:
        at = min(int(step), len(texts) - 1)
        image = Image.new("RGB", (max(int(wide * columns), side // 2), int(tall * rows)), colours()["ground"])
        pen = ImageDraw.Draw(image)
        for row, line in enumerate(texts[at]):
            for column, letter in enumerate(line):
                pen.text(
                    (wide * (column + 1.5), tall * (row + 1)), letter, colours()["text"], font_of(size), "mm"
                )
        return image, _move_caption(run, at, at == len(texts) - 1)

    return paint
