from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import geomix
from geomix import GeomixError
from geomix.cli import main
from geomix.report.comparison import board_exhibits
from geomix.tracking.registry import open_registry


def test_the_latest_sweep_is_ranked_as_it_was_and_exported(mixes, capsys):
    geomix.train(*mixes, "model=mlr")
    sweep = geomix.train(*mixes, "model=svr,knn", "optimizer=bas,random")
    assert main(["compare"]) == 0
    assert "knn-random" in capsys.readouterr().out
    saved = pd.read_csv("comparison/leaderboard.csv")
    columns = ["job", "cv_rmse", "test_rmse", "gap_lower", "p", "tied"]
    pd.testing.assert_frame_equal(saved[columns], sweep.leaderboard[columns])
    assert saved.p.iloc[-1] < 0.2
    assert Path("comparison/report.html").read_text().count('src="data:image/png') == 4
    assert Path("comparison/figures/radar_1.pdf").read_bytes().startswith(b"%PDF")
    curves = pd.read_csv("comparison/figures/convergence_1.csv")
    ends = curves.groupby("run_id").best_rmse.last()
    assert ends.to_dict() == pytest.approx(saved[:4].set_index("run_id").cv_rmse.to_dict())
    taylor = pd.read_csv("comparison/figures/taylor_1.csv")
    ours, theirs = taylor.predicted_sd, taylor.measured_sd
    cosine_law = np.sqrt(ours**2 + theirs**2 - 2 * ours * theirs * taylor.correlation)
    assert taylor.centred_rmse.tolist() == pytest.approx(cosine_law.tolist())


@pytest.mark.parametrize("optimizers", ["bas,random", "random,bas"])
def test_every_command_takes_the_same_one_of_two_equal_jobs(mixes, optimizers):
    sweep = geomix.train(*mixes, "model=svr", f"optimizer={optimizers}", "optimizer.trials=1")
    best, other = sweep.leaderboards[0].entries
    assert (best.label, best.tuning_score) == ("svr-bas", other.tuning_score)
    assert geomix.compare().leaderboard.run_id[0] == best.run_id
    with open_registry() as registry:
        assert [job.id for job in registry.chosen_jobs(None)] == [best.run_id]


def test_an_experiment_never_ranks_other_data_or_splits_together(mixes, make_mixes):
    first = geomix.train(*mixes, "model=mlr,knn", "cv.test_size=0.2,0.3")
    geomix.train(*mixes, "model=svr", "model.params.C=1,-1")
    make_mixes(seed=5).to_csv("mixes.csv", index=False)
    geomix.train(*mixes, "model=mlr")
    found = geomix.compare(experiment="mixes-strength")
    assert sorted(len(board.entries) for board in found.leaderboards) == [1, 2, 3]
    assert (found.unfinished, found.report) == (1, None)
    assert len(geomix.compare(sweep=first.id).leaderboards) == 2


def test_names_stay_text_in_every_format(mixes):
    geomix.train(*mixes, "model=mlr", r"dataset.name=file", "dataset.unit=<b>50%_\\input{x}")
    geomix.compare(out="out")
    assert "<b>50" not in Path("out/report.html").read_text()
    latex = Path("out/leaderboard.tex").read_text()
    assert r"50\%\_\textbackslash{}input\{x\}" in latex
    assert {line.count(" & ") for line in latex.splitlines() if line.endswith(r"\\")} == {8}


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "no finished job"), ({"sweep": "it's"}, "it's"), ({"experiment": "x"}, "no experiment")],
)
def test_nothing_to_compare_is_said(folder, options, message):
    with pytest.raises(GeomixError, match=message):
        geomix.compare(**options)


def test_jobs_are_named_and_drawn_by_what_differs(mixes):
    geomix.train(*mixes, "model=knn", "features.derive=true,false", "optimizer.prune=true,false")
    [board] = geomix.compare().leaderboards
    flags = ("true", "false")
    names = {f"knn-bas derive={a} prune={b}" for a in flags for b in flags}
    assert {entry.name for entry in board.entries} == names
    for exhibit in board_exhibits(board):
        assert exhibit.image
        page, [legend] = exhibit.figure.bbox, exhibit.figure.legends
        box, plot = legend.get_window_extent(), exhibit.figure.axes[0].get_tightbbox()
        assert page.x0 <= box.x0 < box.x1 <= page.x1
        assert page.y0 <= box.y0 < box.y1 <= plot.y0
        assert len({line.get_marker() for line in legend.get_lines()}) == len(legend.get_lines())

    geomix.train(*mixes, "model=mlr")
    geomix.train(*mixes, "model=mlr", "features.derive=false")
    [board] = geomix.compare(experiment="mixes-strength").leaderboards
    assert {"mlr-bas derive=true", "mlr-bas derive=false"} < set(board.rows.name)
