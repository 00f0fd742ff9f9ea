# Makes find_package(inlay) work on an installation, and on the build tree, which is laid out like one.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/inlay)
set(staged ${PROJECT_BINARY_DIR}/lib/cmake/inlay)

write_basic_package_version_file(${staged}/inlayConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${staged}/inlayConfigVersion.cmake DESTINATION ${package_folder})
foreach(file inlayConfig.cmake inlayAddKernels.cmake inlayExtractFlags.cmake)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${file} ${staged}/${file} COPYONLY)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/${file} DESTINATION ${package_folder})
endforeach()

export(EXPORT inlayTargets NAMESPACE inlay:: FILE ${staged}/inlayTargets.cmake)
install(EXPORT inlayTargets NAMESPACE inlay:: DESTINATION ${package_folder})
