# Every option is described in docs/configuration.md.
defaults:
  - dataset: concrete
  - model: rf
  - optimizer: bas
  - cv: auto
  - trainer: default
  - augment: none
  - explain: shap
  - executor: local
  - _self_
  - experiment: none

seed: 0

features:
  derive: true  # Add log age, water/binder and the other formulas whose inputs exist.
  skip: []  # Derived inputs to leave out, by name.
  iqr: []  # Drop training rows that are outliers in these columns.

tracking:
  experiment: null  # null: the dataset and its target.
  trials: table  # runs: also log each trial as a child run.
