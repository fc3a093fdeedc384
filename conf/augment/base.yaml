# Synthetic training rows, described in docs/augmentation.md.
name: ???
generator: null
rows: 1000  # Added to each training fold.
steps: 300  # The generator's updates.
relabel: auto  # The model that gives the targets: auto, gp, lightgbm, or none for the generator's own.
pool: 10  # Rows drawn for each that is kept.
