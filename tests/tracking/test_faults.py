"""Real processes, signals and file systems."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import geomix
from geomix.cli import main
from geomix.tracking.store import open_store

ROOT = Path(__file__).parents[2]
OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]
INSIDE = "GEOMIX_TEST_HAS_OWN_MOUNTS"


def test_four_sweeps_started_at_once_in_an_empty_folder_all_finish(mixes, folder):
    (folder / "mlflow.db").unlink()
    command = [sys.executable, "-m", "geomix", "train", "-m", *mixes, "model=mlr,knn"]
    sweeps = [
        subprocess.Popen(
            [*command, f"seed={seed}"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        for seed in (0, 0, 1, 2)
    ]
    assert [(sweep.communicate()[1], sweep.returncode) for sweep in sweeps] == [(b"", 0)] * 4
    runs = open_store().search(["1"], "")
    assert {run.info.status for run in runs} == {"FINISHED"}
    assert list(Counter(run.data.tags["sweep_id"] for run in runs).values()) == [10] * 4


def test_kills_while_logging_starting_and_registering_are_recovered():
    command = [sys.executable, ROOT / "experiments" / "kills.py", "--count", "3"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.endswith("All 3 recovered.\n"), done.stdout + done.stderr


def test_the_tests_that_need_their_own_disk(tmp_path):
    """Permissions do not stop root. A mount does, and only this test's process sees it."""
    probe = [*OWN_MOUNTS, "mount", "-t", "tmpfs", "none", tmp_path]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs user and mount namespaces, for a small disk of its own")
    tests = [f"{__file__}::TestOwnDisk", f"--basetemp={tmp_path}/t", "-p", "no:cacheprovider"]
    command = [*OWN_MOUNTS, sys.executable, "-m", "pytest", *tests]
    done = subprocess.run(command, env=os.environ | {INSIDE: "1"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


class TestOwnDisk:
    __test__ = INSIDE in os.environ

    @pytest.fixture
    def disk(self, mixes, folder, tmp_path_factory):
        """A disk of 16 MB, with a copy of a folder that holds a champion and is then deleted."""
        geomix.train(*mixes, "model=knn")
        geomix.promote("mix")
        disk = tmp_path_factory.mktemp("disk")
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "none", disk], check=True)
        os.chdir(shutil.copytree(folder, disk / "project"))
        shutil.rmtree(folder)
        return disk

    def test_a_full_disk_spoils_nothing_whenever_it_fills(self, disk, mixes, capfd):
        before, train = champion(), ["train", *mixes, "model=mlr"]
        reasons = Counter()
        job = sum(path.stat().st_size for path in Path("mlruns").rglob("*"))
        for free in (int(share * job) for share in (0, 0.05, 0.4, 0.9, 1.4, 1.9)):
            fill(disk, free)
            if main([*train, f"seed={free}"]):
                reasons["kept" if "kept in" in refusal(capfd, "space|full") else "refused"] += 1
            assert champion() == before
            (disk / "filler").unlink()
            assert main([*train, f"seed={free}"]) == 0
            capfd.readouterr()
        assert set(reasons) == {"refused", "kept"}
        runs = open_store().search(["1"], "")
        assert {run.info.status for run in runs} == {"FINISHED"}
        assert set(Counter(run.data.tags["sweep_id"] for run in runs).values()) == {5}

        fill(disk, 0)
        assert main(["promote", "--name", "mix", "--force"]) == 2
        refusal(capfd, "full")
        assert champion() == before

    def test_a_first_start_on_a_full_disk_leaves_no_broken_store(self, disk, mixes, capfd):
        shutil.rmtree("mlruns")
        Path("mlflow.db").unlink()
        fill(disk, 200_000)
        assert main(["train", *mixes, "model=mlr"]) == 2
        refusal(capfd, "space|full")
        (disk / "filler").unlink()
        assert main(["train", *mixes, "model=mlr"]) == 0

    def test_a_moved_read_only_folder_is_read_and_refuses_writes(self, disk, mixes, capfd):
        subprocess.run(["mount", "--bind", disk, disk], check=True)
        subprocess.run(["mount", "-o", "remount,bind,ro", disk], check=True)
        os.chdir(disk / "project")
        out = disk.parent / "out"
        assert main(["predict", "mixes.csv", "--model", "mix", "--out", f"{out}.csv"]) == 0
        assert main(["compare", "--out", str(out)]) == 0
        assert "knn-bas" in (out / "report.html").read_text()
        for arguments in (
            ["train", *mixes],
            ["promote", "--name", "other"],
            ["predict", "mixes.csv", "--model", "mix", "--out", "predicted.csv"],
            ["compare"],
        ):
            capfd.readouterr()
            assert main(arguments) == 2
            refusal(capfd, "[Rr]ead-?only")


def champion():
    return geomix.predict("mixes.csv", "mix").predicted.tolist()


def fill(disk, free):
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - free))


def refusal(capfd, reason):
    printed = capfd.readouterr().err
    assert re.fullmatch(rf"error: .*({reason}).*\n", printed), printed
    assert len(printed) < 500, printed
    return printed
