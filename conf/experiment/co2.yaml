# The CO2 study: three optimizers search for the shape of a network. See docs/papers.md.
budget: quick  # Or paper.

settings:
  dataset: aac_co2
  dataset.inputs: [
    sio2, al2o3, fe2o3, cao, mgo, na2o, k2o, so3, tio2, p2o5, sro, mn2o3, mno, loi,
    binder_total, coarse_aggregate, fine_aggregate, aggregate_total,
    silicate_solution, silicate_na2o_pct, silicate_sio2_pct, silicate_water_pct,
    silicate_na2o, silicate_sio2, silicate_water,
    naoh_solution, naoh_molarity, naoh_water, naoh_solid,
    superplasticizer, total_water, specimen_size, strength,
  ]
  model: mlp
  optimizer: ga,pso,cmaes
  optimizer.sampler.preset: paper
  optimizer.start_from_defaults: false
  cv: random
  features.derive: false

when:
  model=mlp:
    trainer: co2_study
    model.space.units_1: &widths [8, 16, 32, 64, 128, 256, 512]
    model.space.units_2: *widths
    model.space.units_3: *widths
  experiment.budget=paper:
    optimizer.trials: 1050  # 50 at first, then 20 generations of 50.
  experiment.budget=quick:
    optimizer.trials: 12
    cv.folds: 3
  experiment.budget=quick optimizer=ga,pso,cmaes:
    optimizer.sampler.population: 4
