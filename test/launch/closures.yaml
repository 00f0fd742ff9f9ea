bindings: {Curve: "*"}
