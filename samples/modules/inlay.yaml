# Layer<double>::activation_ needs no line: the sources convert only one thing to its type.
bindings:
  std::function<float(float)>: relu
variants:
  leaky: {bindings: {std::function<float(float)>: Leaky}}
