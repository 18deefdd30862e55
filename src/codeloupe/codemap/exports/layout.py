"""Where a layer's cards stand, and how its arrows run between them without crossing one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from codeloupe.codemap.model import Arrow, Layer, Pattern

WIDTH = 900
CARD_WIDTH, CARD_HEIGHT = 186, 72
_COLUMNS = 4
_GAP = 26
_LEFT = 40  # for the names of the bands
_BAND_PADDING, _BAND_GAP, _ROW_GAP = 18, 20, 42

Point = tuple[float, float]


@dataclass(frozen=True)
class Band:
    name: str
    top: float
    height: float


class Layout:
    def __init__(self, layer: Layer) -> None:
        self.bands: list[Band] = []
        self._rows: list[list[str]] = []
        self._tops: list[float] = []
        movable: list[list[int]] = []
        top = 1.0
        for name in layer.layer_order:
            ids = [node.id for node in layer.nodes if node.layer == name]
            count = -(-len(ids) // _COLUMNS)
            each = -(-len(ids) // count)
            if layer.pattern is Pattern.NONE:  # elsewhere the order has a meaning
                movable.append(list(range(len(self._rows), len(self._rows) + count)))
            for row in range(count):
                self._rows.append(ids[row * each : (row + 1) * each])
                self._tops.append(top + _BAND_PADDING + row * (CARD_HEIGHT + _ROW_GAP))
            height = 2 * _BAND_PADDING + count * CARD_HEIGHT + (count - 1) * _ROW_GAP
            self.bands.append(Band(name, top, height))
            top += height + _BAND_GAP
        self.height = top + 8
        columns = max(map(len, self._rows), default=1)
        self._pitch = CARD_WIDTH + (_GAP if columns == _COLUMNS else 3 * _GAP)
        self._untangle(layer.flow, movable)
        self._slots = self._placed()

    def corner(self, node: str) -> Point:
        row, x = self._slots[node]
        return x - CARD_WIDTH / 2, self._tops[row]

    def paths(self, arrows: Sequence[Arrow]) -> list[str]:
        """SVG path data. The arrows at one side of a card are spread along it."""
        sides: dict[tuple[str, int], list[tuple[float, int]]] = defaultdict(list)
        for number, arrow in enumerate(arrows):
            for near, far in ((arrow.source, arrow.target), (arrow.target, arrow.source)):
                if not self._are_neighbours(near, far):
                    sides[near, self._side(near, far)].append((self._slots[far][1], number))
        ports: dict[tuple[str, int], float] = {}
        for (node, _), ends in sides.items():
            step = min(30, (CARD_WIDTH - 40) / len(ends))
            for place, (_, number) in enumerate(sorted(ends)):
                ports[node, number] = self._slots[node][1] + (place - (len(ends) - 1) / 2) * step
        return [self._path(arrow, number, ports) for number, arrow in enumerate(arrows)]

    def _side(self, near: str, far: str) -> int:
        return -1 if self._slots[far][0] < self._slots[near][0] else 1

    def _are_neighbours(self, one: str, other: str) -> bool:
        (row, x), (other_row, other_x) = self._slots[one], self._slots[other]
        return row == other_row and abs(x - other_x) < 1.5 * self._pitch

    def _path(self, arrow: Arrow, number: int, ports: dict[tuple[str, int], float]) -> str:
        (row, x), (last, end) = self._slots[arrow.source], self._slots[arrow.target]
        if self._are_neighbours(arrow.source, arrow.target):
            way = 1 if end > x else -1
            y = self._tops[row] + CARD_HEIGHT / 2
            return f"M{x + way * CARD_WIDTH / 2:.0f},{y:.0f}H{end - way * (CARD_WIDTH / 2 + 2):.0f}"
        x, end = ports[arrow.source, number], ports[arrow.target, number]
        if row == last:
            y = self._tops[row] + CARD_HEIGHT
            dip = f"{x:.0f},{y + 34:.0f} {end:.0f},{y + 36:.0f}"
            return f"M{x:.0f},{y:.0f}C{dip} {end:.0f},{y + 2:.0f}"
        way = 1 if last > row else -1
        leave, enter = (CARD_HEIGHT, 0) if way > 0 else (0, CARD_HEIGHT)
        points = [(x, self._tops[row] + leave)]
        for between in range(row + way, last, way):
            wanted = x + (end - x) * (between - row) / (last - row)
            lane = self._lane(between, (wanted + points[-1][0]) / 2, number)
            points += [(lane, self._tops[between] + enter), (lane, self._tops[between] + leave)]
        points += [(end, self._tops[last] + enter - way * gap) for gap in (10, 2)]
        curves = (
            f"C{a:.0f},{(b + d) / 2:.0f} {c:.0f},{(b + d) / 2:.0f} {c:.0f},{d:.0f}"
            for (a, b), (c, d) in pairwise(points)
        )
        return f"M{points[0][0]:.0f},{points[0][1]:.0f}" + "".join(curves)

    def _lane(self, row: int, wanted: float, number: int) -> float:
        """The nearest place at which a line can pass a row."""
        centres = [self._slots[node][1] for node in self._rows[row]]
        half = self._pitch / 2
        if all(abs(wanted - centre) >= half for centre in centres):
            return wanted
        gaps = [centre + side * half for centre in centres for side in (-1, 1)]
        return min(gaps, key=lambda gap: abs(gap - wanted)) + (number % 3 - 1) * 5

    def _placed(self) -> dict[str, tuple[int, float]]:
        """Each node's row, and the middle of its card."""
        middle = (WIDTH + _LEFT - 14) / 2
        return {
            node: (number, middle + (place - (len(row) - 1) / 2) * self._pitch)
            for number, row in enumerate(self._rows)
            for place, node in enumerate(row)
        }

    def _untangle(self, arrows: Sequence[Arrow], bands: list[list[int]]) -> None:
        """Swap cards within a band for as long as that shortens the arrows."""

        def cost() -> float:
            slots = self._placed()
            ends = ((slots[arrow.source], slots[arrow.target]) for arrow in arrows)
            return sum(
                (x - to) ** 2 + (160 * (last - row)) ** 2 + 90_000 * (last < row)
                for (row, x), (last, to) in ends
            )

        rows = self._rows
        seats = [[(row, n) for row in band for n in range(len(rows[row]))] for band in bands]
        best, before = cost(), float("inf")
        while best < before:
            before = best
            for (a, b), (c, d) in (pair for band in seats for pair in combinations(band, 2)):
                rows[a][b], rows[c][d] = rows[c][d], rows[a][b]
                if (tried := cost()) < best:
                    best = tried
                else:
                    rows[a][b], rows[c][d] = rows[c][d], rows[a][b]
