bindings:
  textbook::Hittable: "*"
  textbook::Material: "*"
  textbook::Texture: "*"
recursion_limit: 20  # a list, 4 levels of tree, 2 instances, 9 more levels and a sphere make 17
