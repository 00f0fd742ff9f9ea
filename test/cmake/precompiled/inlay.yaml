bindings:
  Rule: Tuned
variants:
  recursive: {bindings: {Rule: Fibonacci}}
  typed: {bindings: {Rule: Typed}}
