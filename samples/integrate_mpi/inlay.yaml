bindings:
  Integrand: Gaussian
