"""The files that describe a job's augmented tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..evaluation.fidelity import ORIGINS, AugmentedTable
from .export import csv_bytes
from .style import BLUE, ORANGE, new_figure, plain

COLOURS = dict(zip(ORIGINS, (BLUE, ORANGE), strict=True))
NAMED_COLUMNS = 40


def augmentation_files(tables: Sequence[AugmentedTable]) -> dict[str, bytes]:
    names = [table.name for table in tables]
    statistics = pd.concat([table.statistics() for table in tables], keys=names, names=["table"])
    gaps = pd.concat([t.correlation_gaps() for t in tables], keys=names, names=["table", "column"])
    return {
        "augmentation/statistics.csv": csv_bytes(statistics.reset_index("table")),
        "augmentation/correlation_differences.csv": csv_bytes(
            gaps.round(4).reset_index(allow_duplicates=True)
        ),
        **{table.path: csv_bytes(table.frame()) for table in tables},
    }


def augmentation_figures(table: AugmentedTable) -> dict[str, Figure]:
    return {
        "augmentation_tsne": _tsne(table),
        "augmentation_distances": _distances(table),
        "augmentation_correlations": _correlations(table.correlation_gaps()),
    }


def _tsne(table: AugmentedTable) -> Figure:
    figure, axes = new_figure()
    for origin, colour in COLOURS.items():
        across, up = table.places[table.origins == origin].T
        axes.scatter(across, up, s=14, color=colour, alpha=0.65, linewidths=0, label=origin)
    axes.set(xlabel="t-SNE 1", ylabel="t-SNE 2", xticks=[], yticks=[])
    axes.legend(frameon=False, loc="lower right", bbox_to_anchor=(1, 1), ncols=2)
    return figure


def _distances(table: AugmentedTable) -> Figure:
    figure, axes = new_figure()
    labels = {"real": "real, to another recipe", "synthetic": "synthetic"}
    for origin, colour in COLOURS.items():
        axes.ecdf(table.distances[table.origins == origin], color=colour, label=labels[origin])
    axes.set(xlabel="distance to the nearest real row (standard deviations)", xlim=(0, None))
    axes.set(ylabel="share of rows within it")
    axes.legend(frameon=False, loc="lower right")
    return figure


def _correlations(gaps: pd.DataFrame) -> Figure:
    figure, axes = new_figure(5.6, 4.8)
    image = axes.imshow(np.ma.masked_invalid(gaps), cmap="RdBu_r", vmin=-1, vmax=1)
    shown = range(0, len(gaps), -(-len(gaps) // NAMED_COLUMNS))
    names, size = [plain(gaps.columns[k], 20) for k in shown], 8 if len(gaps) < 20 else 6
    axes.set_xticks(shown, names, rotation=90, fontsize=size)
    axes.set_yticks(shown, names, fontsize=size)
    figure.colorbar(image, label="r of synthetic rows − r of real rows", shrink=0.85)
    return figure
