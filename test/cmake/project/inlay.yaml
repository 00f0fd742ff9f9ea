intrinsics:
  tuned: {function: tunedA, include: tuned.cuh}
