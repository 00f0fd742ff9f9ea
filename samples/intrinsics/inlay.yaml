# What INLAY_INTRINSIC_FUNCTION("erf") would say, for code that cannot be edited.
intrinsics:
  vendor::roughErf: {function: erf}
