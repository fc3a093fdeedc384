"""Figures of how well jobs predict, and of how a search went."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..evaluation.metrics import score
from ..evaluation.task import task_of
from ..mix.column import Column
from ..util.arrays import without_round_off
from ..util.spelling import counted
from .exhibit import Exhibit
from .style import (
    BLUE,
    GREY,
    INK,
    LARGE,
    ORANGE,
    SMALL,
    add_legend,
    axis_label,
    in_unit,
    new_figure,
    new_panels,
    short_names,
)
from .text import figure_text, metric_text

if TYPE_CHECKING:
    from ..optim.search import Search

VECTOR_POINTS = 5000  # More points than this go into a PDF as an image.
FITTING_LETTERS = 24  # In a label beside a small panel.

Predictions = Mapping[str, pd.DataFrame]
"""Each job's `predictions.csv`, by the title of its panel."""


def parity(jobs: Predictions, target: Column) -> Exhibit:
    figure, panels = job_panels(jobs)
    data = _joined(jobs)
    far = _far_off(data, data)
    values = np.r_[data["actual"], data["predicted"][~far]]
    ends = np.array([values.min(), values.max()])
    limits = ends + 0.04 * (np.ptp(ends) or 1) * np.array([-1, 1])
    for axes, rows in zip(panels, jobs.values(), strict=True):
        tuning, test = (rows[rows["split"] == split] for split in ("train", "test"))
        _points(axes, tuning["actual"], tuning["predicted"], "o", GREY, "tuning rows", hollow=True)
        _points(axes, test["actual"], test["predicted"], "o", BLUE, "test rows")
        axes.plot(ends, ends, color=INK, linewidth=0.8, label="equality")
        axes.plot(ends, 1.2 * ends, ":", color=INK, linewidth=0.7, label="±20%")
        axes.plot(ends, 0.8 * ends, ":", color=INK, linewidth=0.7)
        scores = _mean_scores(test)
        note = f"RMSE {figure_text(scores['rmse'])}\nR² {metric_text('r2', scores['r2'])}"
        axes.text(0.03, 0.98, note, fontsize=SMALL, va="top", transform=axes.transAxes)
        _count_off_scale(axes, ~rows["predicted"].between(*limits))
        axes.set(xlim=limits, ylim=limits)
    label_panels(panels, f"Measured {target.label}", f"Predicted {target.label}")
    add_legend(figure)
    tuned = " Open circles are tuning rows, predicted out of fold." * ("train" in {*data["split"]})
    caption = (
        "Predicted against measured values. Filled circles are test rows, whose RMSE and R² are "
        f"given.{tuned} The solid line is equality, and the dotted lines lie 20% from it."
    )
    return Exhibit("parity", caption, figure, data)


def residuals(jobs: Predictions, target: Column) -> Exhibit:
    tests = {name: _with_residuals(rows) for name, rows in jobs.items()}
    figure, panels = job_panels(tests)
    data = _joined(tests)
    measured = _joined(jobs)
    reach = 1.08 * np.abs(data["residual"][~_far_off(data, measured)].to_numpy()).max(initial=0)
    for axes, rows in zip(panels, tests.values(), strict=True):
        far = _far_off(rows, measured)
        _count_off_scale(axes, far)
        test = rows[~far]
        inside, outside = test[test["inside"]], test[~test["inside"]]
        _points(axes, inside["predicted"], inside["residual"], "o", BLUE, "inside its interval")
        _points(axes, outside["predicted"], outside["residual"], "^", ORANGE, "outside", True)
        axes.axhline(0, color=INK, linewidth=0.8)
        axes.set_ylim(-reach or -1, reach or 1)
    label_panels(panels, f"Predicted {target.label}", replace(target, name="Residual").label)
    add_legend(figure, {str(line.get_label()): line for a in panels for line in a.lines[:-1]})
    caption = (
        "Residuals of the test rows: measured less predicted values. Circles lie inside their 90% "
        "prediction interval, and triangles outside it."
    )
    return Exhibit("residuals", caption, figure, data)


def convergence(search: Search, target: Column) -> Exhibit:
    task = task_of(target.levels)
    loss, best = task.loss, f"best_{task.loss}"
    data = pd.DataFrame({"state": trial.state, loss: trial.value} for trial in search.trials)
    data[best] = search.best_so_far()
    stopped, scored, failed = (data[data["state"] == s] for s in ("PRUNED", "COMPLETE", "FAIL"))
    figure, axes = new_figure()
    _points(axes, stopped.index, stopped[loss], "o", GREY, "stopped early", hollow=True)
    _points(axes, scored.index, scored[loss], "o", BLUE, "scored in full")
    axes.step(data.index, data[best], where="post", color=ORANGE, lw=1, label="best so far")
    axes.plot(search.chosen, search.best.value, "*", color=ORANGE, markersize=8, label="chosen")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="Trial", ylabel=in_unit(f"Tuning {task.title}", target))
    add_legend(figure)
    caption = (
        f"{counted(len(data), 'trial')}, of which {len(stopped)} stopped early and {len(failed)} "
        "failed. An open circle is a stopped trial's estimated score; the star is the chosen trial."
    )
    return Exhibit("convergence", caption, figure, data)


def _mean_scores(test: pd.DataFrame) -> pd.Series:
    """Score each repeat apart, so that a panel agrees with the tables."""
    repeats = [rows for _, rows in test.groupby("seed")] if "seed" in test else [test]
    scores = [score(rows["actual"].to_numpy(), rows["predicted"].to_numpy()) for rows in repeats]
    return pd.DataFrame(scores).mean(skipna=False)


def _far_off(rows: pd.DataFrame, among: pd.DataFrame) -> pd.Series:
    """Tell which errors exceed the span of all measurements. Axes that held them would show
    nothing of the other rows, or of the other jobs."""
    return (rows["actual"] - rows["predicted"]).abs() > (np.ptp(among["actual"]) or np.inf)


def _count_off_scale(axes: Axes, hidden: pd.Series) -> None:
    if hidden.any():
        note = f"{counted(int(hidden.sum()), 'row')} off the scale"
        axes.text(0.98, 0.02, note, size=SMALL, ha="right", va="bottom", transform=axes.transAxes)


def _with_residuals(predictions: pd.DataFrame) -> pd.DataFrame:
    test = predictions[predictions["split"] == "test"]
    errors = (test["actual"] - test["predicted"]).to_numpy()
    return test.assign(
        residual=without_round_off(errors, test["actual"].abs().max()),
        inside=test["actual"].between(test["lower"], test["upper"]),
    )


def job_panels(jobs: Predictions) -> tuple[Figure, list[Axes]]:
    titles = short_names(
        list(jobs), 32 if len(jobs) in (1, 2, 4) else 26 if len(jobs) <= 12 else 20
    )
    lines = max(len(title.splitlines()) for title in titles)
    figure, panels = new_panels(len(jobs), 1.75, lines)
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(title, fontsize=LARGE, pad=3)
    return figure, panels


def label_panels(panels: list[Axes], across: str, up: str) -> None:
    """Label the left and the lowest panels of a grid whose panels show the same quantities."""
    grid, figure = panels[0].get_gridspec(), panels[0].get_figure(root=True)
    assert grid is not None and figure is not None
    (rows, columns), small = grid.get_geometry(), len(panels) not in (1, 2, 4)
    limit = 26 if small else 36
    if small and len(up) > FITTING_LETTERS:  # A layout makes no room along a label.
        figure.set_figheight(figure.get_figheight() + 0.5 * rows)
    for axes in panels[::columns]:
        axes.set_ylabel(axis_label(up, limit))
    for axes in panels[-columns:]:
        axes.set_xlabel(axis_label(across, limit))


def _joined(jobs: Predictions) -> pd.DataFrame:
    return pd.concat(jobs, names=["job"]).reset_index("job").reset_index(drop=True)


def _points(
    axes: Axes,
    across: pd.Series | pd.Index,
    up: pd.Series,
    marker: str,
    colour: str,
    label: str,
    hollow: bool = False,
) -> None:
    if len(up):
        look = {"markerfacecolor": "none", "markeredgewidth": 0.6} if hollow else {"mew": 0}
        [points] = axes.plot(across, up, marker, color=colour, markersize=3, alpha=0.8, label=label)
        points.set(rasterized=len(up) > VECTOR_POINTS, **look)
