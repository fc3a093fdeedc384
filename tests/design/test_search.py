import re

import numpy as np
import pytest

from geomix import GeomixError
from geomix.design import search
from geomix.design.search import pareto_recipes
from geomix.design.tables import tabulate

pytestmark = pytest.mark.usefixtures("short_search")


def designed(pose, result, count=6, others=None, **brief):
    problem = pose(result, others, **brief)
    x = pareto_recipes(problem, count, 0)
    return tabulate(problem, x, result.record(), brief["min_strength"])


def test_the_first_recipe_is_the_known_optimum(pose, portland, monkeypatch):
    monkeypatch.setattr(search, "GENERATIONS", 30)
    recipes = designed(pose, portland, min_strength=45).recipes
    first = recipes.iloc[0]
    # The least cement goes with the least water, at the w/c that gives 45 MPa and the margin.
    cement = 150 * 120 / (100 - 45 - (first.predicted - first.lower))
    assert (first.cement, first.water) == pytest.approx((cement, 150), abs=2)
    assert first.co2 == pytest.approx(0.84 * first.cement + 0.0048 * first.sand, abs=0.01)
    assert (100 - 120 * recipes.water / recipes.cement >= 45).all()
    assert recipes.in_range.all()
    assert (recipes[["co2", "lower"]].diff().iloc[1:] > 0).all(axis=None)


def test_the_saving_is_on_the_leanest_tested_mix_that_meets_the_brief(
    pose, portland, portland_table
):
    tables = designed(pose, portland, min_strength=45, limits={"water": {"min": 170}})
    met = portland_table.query("strength >= 45 and water >= 170")
    least = (0.84 * met.cement + 0.0048 * met.sand).min()
    np.testing.assert_allclose(tables.recipes.co2_saving, least - tables.recipes.co2, atol=0.02)
    assert tables.recipes.water.min() >= 170
    np.testing.assert_allclose(tables.co2.iloc[:, 1:].sum(axis=1), tables.recipes.co2, atol=0.02)
    nearest = tables.nearest.groupby("recipe").first().reset_index()
    assert (nearest.cement - tables.recipes.cement).abs().max() <= 20
    np.testing.assert_allclose(nearest.measured, portland_table.strength[nearest.row])


def test_prices_add_a_goal_and_limits_hold(pose, activated, tmp_path):
    prices = {"fly_ash": 0.9, "slag": 0.05, "naoh_solid": 0.5, "silicate_solution": 0.3, "water": 0}
    prices |= {"fine_aggregate": 0.01, "coarse_aggregate": 0.01}
    entries = {name: {"price": price} for name, price in prices.items()}
    (tmp_path / "prices.yaml").write_text(f"materials: {entries}")
    limits = {"water_binder": [0.28, 0.33], "co2": [None, 110]}
    brief = {"min_strength": 45, "materials": tmp_path / "prices.yaml", "limits": limits}
    recipes = designed(pose, activated, **brief).recipes
    assert (recipes["Total water"] / recipes.binder_total).between(0.28, 0.33).all()
    assert recipes.co2.max() <= 110
    assert recipes.cost.idxmin() != recipes.co2.idxmin()
    goals = recipes[["co2", "cost", "lower"]].to_numpy() * [1, 1, -1]
    assert not (goals[:, None] < goals).all(axis=2).any()


def test_a_property_keeps_its_whole_interval_in_the_span(pose, fit, portland, portland_table):
    fresh = portland_table[["cement", "water"]].assign(slump=3 * portland_table.water - 400)
    fresh["slump"] += np.random.default_rng(0).normal(0, 3, len(fresh))
    fibrous = fresh.assign(fibre=np.arange(len(fresh)) % 5).rename(columns={"slump": "flow"})
    others = {"slump": fit(fresh, "slump"), "flow": fit(fibrous, "flow")}
    wanted = {"slump": [120, 160], "flow": [1, None], "setting": [60, None]}
    tables = designed(pose, portland, others=others, min_strength=40, properties=wanted)
    assert (3 * tables.recipes.water - 400).between(120, 160).all()
    assert tables.recipes.slump_lower.min() >= 120
    assert tables.recipes.slump_upper.max() <= 160
    assert tables.notes[:3] == (
        "Unchecked: flow at least 1. Its model needs fibre, which recipes lack.",
        "Unchecked: setting at least 60. No model is promoted under that name.",
        "Setting was not assessed: make a trial batch first.",
    )


def test_the_same_model_can_hold_an_early_strength(pose, activated):
    early = {"early": {"age": 7, "min": 55}}
    tables = designed(pose, activated, 2, {"early": activated}, min_strength=40, properties=early)
    gain = tables.recipes.predicted - tables.recipes.early_predicted
    np.testing.assert_allclose(gain, 5 * np.log(4), atol=1)
    assert tables.recipes.early_lower.min() >= 55


def test_water_is_not_cut_without_superplasticizer(pose, fit, portland_table):
    table = portland_table.assign(superplasticizer=np.where(portland_table.water < 175, 4.0, 0))
    brief = {"min_strength": 40, "fixed": {"superplasticizer": 0}}
    assert designed(pose, fit(table), **brief).recipes.water.min() >= 180


@pytest.mark.parametrize(
    ("brief", "blocker", "closest"),
    [
        ({"min_strength": 80}, "the lower bound of strength, which must be at least 80", 62.5),
        ({"min_strength": 45, "limits": {"co2": [0, 100]}}, "co2, which must be from 0", 288),
    ],
)
def test_an_impossible_brief_gets_its_blocker(pose, portland, brief, blocker, closest):
    with pytest.raises(GeomixError, match=f"Blocked by {blocker}") as refusal:
        designed(pose, portland, **brief)
    (found,) = re.findall(r"closest found is ([\d.]+)\.", str(refusal.value))
    assert float(found) == pytest.approx(closest, rel=0.03)


def test_a_seed_repeats(pose, activated):
    problem = pose(activated, min_strength=45)
    first, again, other = (pareto_recipes(problem, 5, seed) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_brief_is_not_refused_if_the_search_for_its_blocker_meets_it(pose, portland, monkeypatch):
    problem, evolve = pose(portland, min_strength=45), search.evolve

    def unlucky_once(*arguments):
        monkeypatch.setattr(search, "evolve", evolve)
        trail = evolve(*arguments)
        return search.Trail(trail.units, trail.goals, trail.breach + 1)

    monkeypatch.setattr(search, "evolve", unlucky_once)
    assert problem.predictor.predict(pareto_recipes(problem, 3, 0)).lower.min() >= 45
