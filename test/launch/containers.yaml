bindings: {Force: "*"}
