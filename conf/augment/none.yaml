defaults: [base, _self_]

name: none
