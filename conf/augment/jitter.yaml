# Real rows with noise added, and no GAN.
defaults: [base, _self_]

name: jitter
generator: jitter
