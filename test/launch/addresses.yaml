bindings:
  Shape: "*"
  Animal: "*"
  "std::function<int(int)>": "*"
