bindings:
  Shape: "*"
  "std::function<int(int)>": "*"
