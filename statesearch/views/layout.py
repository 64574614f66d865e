"""Places the nodes of a search tree in rows and columns."""

from collections.abc import Container, Mapping

NO_PARENT = -1


def lay_out(
    parents: Mapping[int, int], backward: Container[int], meeting: tuple[int, int] | None
) -> dict[int, tuple[float, int]]:
    """Each leaf has a column, and a parent stands over its children.

    A tree from the goals grows upward from below, and is moved sideways to where it meets the other.
    The nodes of the meeting have a column to themselves, so that the line between them crosses nothing.
    """
    ahead, behind = (
        _one_tree(
            {node: parent for node, parent in parents.items() if (node in backward) == side}, meeting or ()
        )
        for side in (False, True)
    )
    if not (ahead and behind):
        return ahead | behind
    have_met = meeting is not None and meeting[0] in ahead and meeting[1] in behind
    above, below = meeting if meeting and have_met else (min(ahead), min(behind))
    shift = ahead[above][0] - behind[below][0]
    bottom = sum(max(row for _, row in side.values()) for side in (ahead, behind)) + 1
    return ahead | {node: (column + shift, bottom - row) for node, (column, row) in behind.items()}


def _one_tree(parents: Mapping[int, int], meeting: Container[int]) -> dict[int, tuple[float, int]]:
    """Should the parents form a ring, as free moves can make them, its first node counts as a root."""
    children: dict[int, list[int]] = {}
    for node in sorted(parents):
        children.setdefault(parents[node], []).append(node)
    places: dict[int, tuple[float, int]] = {}

    def put(node: int, left: int, row: int) -> int:
        """Gives the next free column."""
        places[node] = left + 0.5, row
        right = left + 1 if node in meeting else left
        for child in children.get(node, ()):
            if child not in places:
                right = put(child, right, row + 1)
        right = max(right, left + 1)
        if node not in meeting:
            places[node] = (left + right) / 2, row
        return right

    column = 0
    for node in sorted(parents, key=lambda node: (parents[node] in parents, node)):
        if node not in places:
            column = put(node, column, 0)
    return places
