# The paste study: three ways to train a two-layer network, on a grid of sizes. See docs/papers.md.
budget: quick  # Or paper.

settings:
  dataset: paste
  model: bp_lm,bp_br,bp_scg
  optimizer: grid
  trainer: paste_study
  cv.folds: 3
  features.derive: false

when:
  dataset=paste:
    cv: study  # The study trained on other labs' results, and tested on its own.
  experiment.budget=paper:
    optimizer.trials: 170
  experiment.budget=quick:
    optimizer.trials: 20
