bindings:
  Shape: "*"
  Material: "*"
  Texture: "*"
recursion_limit: 10  # a group and 9 levels of tree; the 9 calls of trace are counted apart
