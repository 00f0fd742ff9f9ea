# Read by find_package(inlay).
include("${CMAKE_CURRENT_LIST_DIR}/inlayTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/inlayAddKernels.cmake")
