from itertools import combinations
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.text import Text

from geomix.evaluation.shapley import Explainer
from geomix.evaluation.task import Regression
from geomix.mix.column import Column
from geomix.report import diagrams, effects, figures, fonts, importance
from geomix.report.style import LARGE, new_figure, png, short_names
from geomix.report.text import figure_text, metric_text

TARGET = Column("strength", unit="MPa")


def texts(figure):
    return [text for text in figure.findobj(Text) if text.get_visible() and text.get_text()]


def test_a_column_with_blanks_spans_the_whole_palette():
    x = np.r_[np.full(16, np.nan), 1, 2, 2, 9][:, None]
    drawn = importance.shap_beeswarm(np.nan_to_num(x), x, [Column("slag")], TARGET)
    coloured, hollow = drawn.figure.axes[0].collections
    expected = importance.LOW_TO_HIGH([0.0, 0.5, 0.5, 1.0])
    np.testing.assert_allclose(coloured.get_facecolors(), expected)
    assert len(hollow.get_offsets()) == 16


def test_round_off_is_not_printed_as_a_result():
    x = np.random.default_rng(0).normal(size=(20, 7))
    values = Explainer(lambda rows: 30.1 + 3.3 * rows[:, 0], x[:13], 0)(x)
    assert values[:, 0].all()
    assert not values[:, 1:].any()
    assert [figure_text(-0.0), metric_text("r2", -3e-16)] == ["0", "0.000"]
    assert figure_text(3.2e-12) == "3.2e-12"  # A diffusion coefficient is that small.


def test_a_figure_says_how_many_inputs_it_leaves_out():
    columns = [Column(f"x{j}") for j in range(37)]
    drawn = importance.shap_bar(np.arange(37.0)[None], columns, TARGET)
    assert "15 of 37 inputs" in drawn.figure.axes[0].get_xlabel()
    assert drawn.figure.axes[0].get_yticklabels()[0].get_text() == "x36"


def test_no_line_crosses_the_numbers_of_a_waterfall():
    columns = [Column("a"), Column("b")]
    steps = effects.waterfall_steps(columns, np.ones(2), np.array([5.0, -0.2]), 30.0)
    drawn = effects.waterfall(steps, TARGET, 0, 35.0)
    assert drawn.image
    axes = drawn.figure.axes[0]
    assert [text.get_text() for text in axes.texts] == ["+5.00", "−0.200"]
    assert all(text.get_window_extent().x0 > axes.bbox.x1 for text in axes.texts)


def test_categories_are_apart_and_not_joined():
    column = Column("source", levels=tuple(f"Power station {k} of the region" for k in range(20)))
    band = pd.DataFrame({"predicted": np.arange(20.0), "lower": 0, "upper": 30, "in_range": True})
    drawn = effects.sensitivity({column: (np.arange(20.0), band)}, TARGET, 1)
    assert drawn.image
    axes = drawn.figure.axes[0]
    assert {line.get_linestyle() for line in axes.lines} == {"None"}
    assert "4 of 20" in axes.get_xlabel()
    boxes = [label.get_window_extent() for label in axes.get_xticklabels()]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert len(drawn.data) == 20


@given(st.lists(st.text("ab1 $_", min_size=1, max_size=9), min_size=2, max_size=6), st.booleans())
def test_long_names_stay_short_and_distinct(middles, one_line):
    names = {
        " ".join(f"{'Slag of a plant ' * 4}{m} in kg per cubic metre".split()) for m in middles
    }
    shortened = short_names(list(names), 20, 1 if one_line else 2)
    assert len(set(shortened)) == len(names)
    assert max(len(line.replace("\\", "")) for s in shortened for line in s.splitlines()) <= 20


@pytest.mark.parametrize(("name", "warned"), [("λ Na₂O ⌓", False), ("\U000f0abc", True)])
def test_a_letter_finds_a_font_or_the_figure_says_that_it_did_not(name, warned):
    figure, axes = new_figure()
    axes.set_xlabel(name, size=LARGE)
    png(figure)
    assert (fonts.NO_FONT in [text.get_text() for text in texts(figure)]) == warned
    assert warned or len(axes.xaxis.label.get_fontfamily()) > 1


def test_one_wild_prediction_does_not_flatten_every_panel():
    actual = np.linspace(20, 60, 9)
    good = pd.DataFrame({"actual": actual, "predicted": actual + 2, "split": "test"})
    good = good.assign(lower=0.0, upper=99.0)
    jobs = {"good": good, "wild": good.assign(predicted=np.r_[12_000, actual[1:]])}
    for draw in (figures.parity, figures.residuals):
        drawn = draw(jobs, TARGET)
        panels = drawn.figure.axes[:2]
        assert max(max(*axes.get_xlim(), *axes.get_ylim()) for axes in panels) < 70
        counts = [[t.get_text() for t in axes.texts if "scale" in t.get_text()] for axes in panels]
        assert counts == [[], ["1 row off the scale"]]
        assert drawn.data["predicted"].max() == 12_000


def test_a_wild_job_leaves_the_ranking_and_the_taylor_diagram_readable():
    actual, entries = np.linspace(20, 60, 9), []
    for name, factor in (("good", 1.05), ("wild", 300)):
        rows = pd.DataFrame({"actual": actual, "predicted": factor * actual, "split": "test"})
        metrics = dict.fromkeys(("cv_rmse", "test_rmse"), 42 * (factor - 1))
        details = Mock(predictions=rows)
        entries.append(
            Mock(choices={"model": name}, metrics=metrics, details=details, task=Regression())
        )
        entries[-1].name = name
    taylor = diagrams.taylor(entries, TARGET)
    assert taylor.figure.axes[0].get_rmax() < 2 * actual.std()
    assert "not drawn: wild" in taylor.caption
    assert diagrams.ranking(entries, TARGET).figure.axes[0].get_xscale() == "log"
    assert diagrams.ranking(entries[:1], TARGET).figure.axes[0].get_xscale() == "linear"


@pytest.mark.parametrize("count", [1, 2, 3, 6])
def test_a_long_target_is_labelled_whole_and_within_the_figure(count):
    target = Column("Concrete compressive strength(MPa, megapascals)", unit="MPa")
    rows = pd.DataFrame({"actual": [20.0, 40, 60], "predicted": [22.0, 41, 55], "split": "test"})
    figure = figures.parity({f"job {k}": rows for k in range(count)}, target).figure
    png(figure)
    for label in (figure.axes[0].yaxis.label, figure.axes[-1].xaxis.label):
        assert "…" not in label.get_text()
        assert all(figure.bbox.contains(*corner) for corner in label.get_window_extent().corners())
