bindings:
  Algorithm: Doubler
  Function: NormalSum
variants:
  kahan: {bindings: {Function: KahanSum}}
