entry_points: [vendor::tuned, vendor::area, vendor::consult]
intrinsics:
  vendor::bitCount: {function: __popc}
  vendor::blend: {function: deviceBlend, include: device/vendor.cuh}
  vendor::cross: {function: deviceCross, include: device/vendor.cuh}
  vendor::Pair: {type: int2}
  vendor::kLanes: {constant: warpSize}
replace:
  vendor::noise(): mine::noise
  vendor::Dictionary::lookUp: mine::lookUp
extents:
  Mesh::cells_: width_ * rows()
  Window::first: size
  scaleRows.values: rows * columns
per_thread: [Smoother::sum_, Smoother::window_]
