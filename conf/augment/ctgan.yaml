# The ctgan package's conditional GAN. It needs the extra geomix[ctgan].
defaults: [base, _self_]

name: ctgan
generator: ctgan
