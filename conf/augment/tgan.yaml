# A GAN with an LSTM generator.
defaults: [base, _self_]

name: tgan
generator: tgan
