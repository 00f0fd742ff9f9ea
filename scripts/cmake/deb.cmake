# Makes `cpack` in the build folder give a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The inlay project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "transpiler from C++ with virtual interfaces to CUDA")
set(CPACK_PACKAGE_DESCRIPTION "inlay inlines calls through interfaces and writes a standalone CUDA file.
Its runtime launches the result on a GPU, or else on the CPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)  # for ldconfig, and for the packages of programs that use inlay
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# What no library names: the CPU device runs the compiler, and the transpiler reads its headers and Clang's.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:12)")
if(INLAY_BUILD_TRANSPILER)
  get_directory_property(clang_version DIRECTORY transpiler DEFINITION LLVM_VERSION_MAJOR)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-${clang_version}-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.25), ninja-build | make")
include(CPack)
