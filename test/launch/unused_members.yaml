bindings:
  Scheme: Euler
  Model: "*"
  apart.stepped: Stepped
  apart.exact: Exact
  guarded.model: Stepped
  Unset::scheme: null
