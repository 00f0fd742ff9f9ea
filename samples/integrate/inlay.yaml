bindings:
  Integrand: Gaussian
variants:
  typed: {bindings: {Integrand: Typed}}
