"""Archive what this release stores, for `test_formats.py` of every later one.

    python tests/formats/keep_release.py

Run it once for a release, with every extra installed. All its rows are simulated.
"""

import contextlib
import os
import shutil
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import geomix
from geomix.commands.project import Project, designing, materials
from geomix.config.choices import choices
from geomix.models.classes import KINDS
from geomix.pyfunc import Pyfunc

QUICK = ["cv=holdout", "cv.folds=2", "explain=none"]
SMALL = {
    "auto": ["model.params.seconds=1"],
    "equation": ["model.params.rounds=1"],
    **{kind: ["model.params.n_estimators=8"] for kind in ("rf", "lightgbm", "xgboost", "catboost")},
    **{kind: ["model.params.units_1=8", "model.params.units_2=8"] for kind in ("mlp", "bpnn")},
}
BRIEF = "model: mix\nmin_strength: 35\nrecipes: 3\nmaterials: materials.yaml\n"
MATERIALS = "materials:\n  slag: {co2: 0.08}\n"


def simulate(recipes, seed, level=1.0):
    """Return concretes of four studies, each tested at 7 and 28 days."""
    rng = np.random.default_rng(seed)
    ranges = {"cement": (220, 420), "slag": (40, 160), "water": (175, 215), "sand": (680, 820)}
    mixes = pd.DataFrame({name: rng.integers(*ends, recipes) for name, ends in ranges.items()})
    mixes["gravel"] = (2680 * (0.98 - mixes @ [1 / 3150, 1 / 2860, 1 / 1000, 1 / 2640])).round()
    mixes["study"] = [f"Study {'ABCD'[number % 4]}" for number in range(recipes)]
    mixes["slump"] = (2.5 * mixes.water - 380 + rng.normal(0, 8, recipes)).round()
    rows = mixes.merge(pd.DataFrame({"age": [7, 28]}), how="cross")
    law = 110 / 7 ** (rows.water / (rows.cement + 0.8 * rows.slag)) * (rows.age / 28) ** 0.25
    return rows.assign(strength=(level * law + rng.normal(0, 1.5, len(law))).round(1))


def keep_models(folder):
    """Save one model of every kind, and what it predicts."""
    numbers = simulate(12, 0).drop(columns=["study", "slump"])
    labels = numbers.assign(strength=np.where(numbers.strength > 35, "pass", "fail"))
    numbers.to_csv(folder / "mixes.csv", index=False)
    jobs = [(kind, kind, numbers) for kind in choices("model")]
    for name, kind, rows in jobs + [(f"{kind}_classes", kind, labels) for kind in KINDS]:
        options = ["dataset.target=strength", f"model={kind}", "optimizer=none", *QUICK]
        (job,) = geomix.train(*options, *SMALL.get(kind, ()), data=rows).entries
        (saved,) = Path("mlruns").glob(f"*/{job.run_id}/artifacts/model/data/predictor")
        kept = shutil.copytree(saved, folder / name)
        Pyfunc(str(kept)).predict(numbers).to_csv(kept / "expected.csv", index=False)


def keep_store(folder):
    """Take a table of two targets from the app's project to a design for a lab."""
    os.chdir(folder)
    rows = simulate(40, 1)
    rows.to_csv("mixes.csv", index=False)
    for seed, name in enumerate(("first", "second"), 2):
        simulate(3, seed, 0.85).drop(columns="study").to_csv(f"{name}.csv", index=False)
    Path("brief.yaml").write_text(BRIEF, encoding="utf-8")
    Path("materials.yaml").write_text(MATERIALS, encoding="utf-8")

    project = Project.add_table("mixes.csv", Path("mixes.csv").read_bytes())
    project.table.choose_further_targets(["slump"])
    project.choose_model("mix")
    materials.change("slag", {"co2": 0.08})
    sweep = geomix.train(*project.table.arguments(), "model=mlr,knn", "optimizer.trials=4", *QUICK)
    geomix.compare().leaderboard.assign(sweep=sweep.id).to_csv("leaderboard.csv", index=False)
    geomix.promote("mix")
    geomix.recalibrate("first.csv", "mix")
    geomix.update("second.csv", "mix")
    geomix.ledger("mix", withdraw=1).to_csv("ledger.csv", index=False)
    geomix.design("brief.yaml")
    designing.brief_of(project.model()).set("min_strength", 35)

    versions = range(1, 5)
    predicted = {version: geomix.predict("mixes.csv", f"mix/{version}") for version in versions}
    expected = pd.concat(predicted, names=["version"]).reset_index("version")
    expected.to_csv("expected.csv", index=False)


def archive(folder, name):
    def anonymous(entry):
        if Path(entry.name).name in ("figures", "report.html") or entry.name.endswith(".lock"):
            return None
        return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(Path(__file__).with_name(f"{name}.tar.xz"), "x:xz", preset=9) as kept:
        kept.add(folder, ".", filter=anonymous)


def main():
    for name, keep in (("models", keep_models), ("store", keep_store)):
        with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            (folder := Path(scratch, "kept")).mkdir()
            keep(folder)
            archive(folder, f"{name}_{geomix.__version__}")


if __name__ == "__main__":
    main()
