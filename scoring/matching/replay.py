"""The choice that scipy's `linear_sum_assignment` makes on a matrix that is nearly all zeros, in linear time.

scipy follows Crouse (2016): it adds one row at a time, by a shortest augmenting path. Which of several optima
results depends on the order in which it looks at columns, and on rounding. Both are kept here, but the zeros
of a row are handled at once: all that they offer is a free column, and every free column at the same price.
"""

from math import inf

Edges = list[list[tuple[int, float]]]


class TooEntangled(Exception):
    """The paths are so long that scipy itself is quicker."""


def replay(edges: Edges, columns: int, steps: int) -> list[int]:
    """Each row's column. `edges` has each row's (column, negative cost); there are no more rows than columns.

    Raises TooEntangled after looking at about `steps` cells.
    """
    solver = _Solver(edges, columns, steps)
    for row in range(len(edges)):
        solver.add(row)
    return solver.column_of


class _Order:
    """The columns that a search has yet to visit: the last comes first, and the end fills a gap."""

    def __init__(self, columns: int) -> None:
        self._last = columns - 1
        self._removed = 0
        self._places: dict[int, int] = {}
        self._moved: dict[int, int] = {}

    def place(self, column: int) -> int:
        return self._places.get(column, self._last - column)

    def remove(self, column: int) -> None:
        gap, final = self.place(column), self._moved.get(self._last - self._removed, self._removed)
        self._moved[gap], self._places[final] = final, gap
        self._removed += 1

    def last_free(self, taken: bytearray) -> int:
        free = [column for column in self._places if not taken[column]]
        if (unmoved := taken.find(0, self._removed)) >= 0:
            free.append(unmoved)
        return max(free, key=self.place)


class _Solver:
    def __init__(self, edges: Edges, columns: int, steps: int) -> None:
        self._edges = edges
        self._steps = steps
        self._u, self._v = [0.0] * len(edges), [0.0] * columns
        # Rounding can lift a column's potential above 0. Its zeros then beat those of a free column.
        self._lifted: set[int] = set()
        self._taken = bytearray(columns)
        self._row_of = [-1] * columns
        self.column_of = [-1] * len(edges)

    def add(self, start: int) -> None:
        distance, column, visited = self._search(start)
        self._u[start] += distance
        for other, (own, _, _) in visited.items():
            if other != column:
                self._u[self._row_of[other]] += distance - own
                self._v[other] -= distance - own
                (self._lifted.add if self._v[other] > 0 else self._lifted.discard)(other)
        self._taken[column] = True
        while column >= 0:
            row = self._row_of[column] = visited[column][2]
            self.column_of[row], column = column, self.column_of[row]

    def _search(self, row: int) -> tuple[float, int, dict[int, tuple[float, int, int]]]:
        """The distance to a free column, that column, and (distance, turn, row) of those on the way."""
        v, taken, order = self._v, self._taken, _Order(len(self._v))
        reached: dict[int, tuple[float, int, int]] = {}
        visited: dict[int, tuple[float, int, int]] = {}
        by_zero = unreached = (inf, 0, 0)
        distance = 0.0
        while True:
            potential, turn = self._u[row], len(visited)
            by_zero = min(by_zero, (distance - potential, turn, row))
            cells = [*self._edges[row], *((column, 0.0) for column in self._lifted)]
            for column, cost in cells:
                way = (distance + cost - potential - v[column], turn, row)
                if column not in visited and way < reached.get(column, unreached):
                    reached[column] = way
            self._steps -= len(cells) + len(reached) + 1
            if self._steps < 0:
                raise TooEntangled
            distance = min(reached.values(), default=unreached)[0]
            if distance >= by_zero[0]:
                column = order.last_free(taken)
                visited[column] = min(by_zero, reached.get(column, unreached))
                return by_zero[0], column, visited
            # Of the nearest columns the last free one wins, and failing that the first.
            nearest = sorted(
                (column for column, way in reached.items() if way[0] == distance), key=order.place
            )
            column = next((column for column in reversed(nearest) if not taken[column]), nearest[0])
            visited[column] = reached.pop(column)
            if not taken[column]:
                return distance, column, visited
            order.remove(column)
            row = self._row_of[column]
