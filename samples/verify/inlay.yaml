intrinsics:
  roughSine: {function: sinf}
