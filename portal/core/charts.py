"""Bar charts for admin pages; `core/chart.html` draws one."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle

# Told apart with any colour vision, on light and dark alike (Okabe and Ito's palette).
BAR_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999")
LINE_COLOURS = ("#8b5cf6", "#dc2626", "#64748b")

Series = Mapping[str, Sequence[float | None]]


@dataclass(frozen=True)
class Chart:
    """Stacked bars, one stack for each label, with dashed lines for the limits to compare with."""

    title: str
    unit: str
    labels: Sequence[str]
    bars: Series
    lines: Series = field(default_factory=dict)
    is_stacked: bool = True  # or else the bars stand side by side

    @property
    def data(self) -> str:
        lines = [
            {
                "type": "line",
                "label": name,
                "data": values,
                "stack": f"line {name}",
                "borderColor": colour,
                "backgroundColor": colour,
                "borderDash": [6, 4],
                "borderWidth": 2,
                "pointStyle": "line",
                "pointRadius": 12,
            }
            for (name, values), colour in zip(self.lines.items(), cycle(LINE_COLOURS))
        ]
        bars = [
            {
                "label": name,
                "data": values,
                "backgroundColor": colour,
                "maxBarThickness": 56,
                "pointStyle": "rect",
            }
            for (name, values), colour in zip(self.bars.items(), cycle(BAR_COLOURS))
        ]
        return json.dumps({"labels": self.labels, "datasets": lines + bars})

    @property
    def options(self) -> str:
        grey = {"color": "#8a919e"}
        axis = {"stacked": self.is_stacked, "ticks": grey, "grid": {"color": "#8a919e33"}}
        return json.dumps(
            {
                "animation": False,
                "maintainAspectRatio": False,
                "interaction": {"mode": "index", "intersect": False},
                "plugins": {
                    "legend": {"position": "bottom", "labels": {"usePointStyle": True, **grey}}
                },
                "scales": {
                    "x": axis,
                    "y": {**axis, "title": {"display": True, "text": self.unit, **grey}},
                },
            }
        )
