find_package(Threads REQUIRED)
find_package(CUDAToolkit 12 QUIET)
# Static, so that programs run where Boost is not installed.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.71 CONFIG REQUIRED COMPONENTS context)
find_path(INLAY_XXHASH_INCLUDE_DIR xxhash.h REQUIRED DOC "Where xxhash.h is (Debian: libxxhash-dev)")

# The CPU device carries its prelude as text.
set(prelude "")
foreach(part host core loops heap vectors math special intrinsics atomics barriers watch)
  file(READ src/cpu/prelude/${part}.h text)
  string(REPLACE "#pragma once\n" "" text "${text}")
  string(APPEND prelude "${text}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/cpu/prelude/${part}.h)
endforeach()
configure_file(src/cpu/prelude.cpp.in prelude.cpp @ONLY)

file(GLOB sources CONFIGURE_DEPENDS
  src/*.cpp src/compile/*.cpp src/cpu/*.cpp src/launch/*.cpp src/marshal/*.cpp src/standalone/*.cpp src/supplied/*.cpp)
# Always shared, so that a process has one registry and one device however many libraries hold kernels.
add_library(inlay_runtime SHARED ${sources} ${CMAKE_CURRENT_BINARY_DIR}/prelude.cpp)
add_library(inlay::runtime ALIAS inlay_runtime)
set_target_properties(inlay_runtime PROPERTIES
  EXPORT_NAME runtime
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(inlay_runtime PUBLIC cxx_std_20)
target_include_directories(inlay_runtime
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_include_directories(inlay_runtime SYSTEM PRIVATE ${INLAY_XXHASH_INCLUDE_DIR})
target_compile_definitions(inlay_runtime PRIVATE INLAY_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(inlay_runtime PRIVATE -Wno-restrict)  # fires inside libstdc++ on "text" + std::string
endif()
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  # Fibers are dropped halfway, and calls that never return would overflow ThreadSanitizer's record of the stack.
  set_property(SOURCE src/cpu/block.cpp src/cpu/fiber.cpp PROPERTY COMPILE_OPTIONS
    $<IF:$<CXX_COMPILER_ID:GNU>,--param=,-mllvm=->tsan-instrument-func-entry-exit=0)
endif()
target_link_libraries(inlay_runtime PRIVATE Boost::context Threads::Threads ${CMAKE_DL_LIBS})
# The pool's threads outlive a plugin that brought the runtime in.
target_link_options(inlay_runtime PRIVATE LINKER:-z,nodelete)
# The program may use another version of Boost.
target_link_options(inlay_runtime PRIVATE LINKER:--exclude-libs,libboost_context.a)

if(CUDAToolkit_FOUND)
  message(STATUS "inlay: the CUDA device uses the CUDA Toolkit ${CUDAToolkit_VERSION}")
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_headers)
  file(GLOB cuda_sources CONFIGURE_DEPENDS src/cuda/*.cpp)
  list(FILTER cuda_sources EXCLUDE REGEX /no_toolkit.cpp$)
  target_sources(inlay_runtime PRIVATE ${cuda_sources})
  target_include_directories(inlay_runtime SYSTEM PRIVATE ${cuda_headers})
  set_property(SOURCE src/cuda/nvrtc.cpp PROPERTY COMPILE_DEFINITIONS
    INLAY_NVRTC_LIBRARY="libnvrtc.so.${CUDAToolkit_VERSION_MAJOR}" INLAY_CUDA_HEADERS="${cuda_headers}")
  # Nothing of CUDA is linked; the run path lets dlopen find NVRTC.
  set_property(TARGET inlay_runtime APPEND PROPERTY BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
  set_property(TARGET inlay_runtime APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})

  add_executable(inlay_precompile tools/precompile.cpp)
  add_executable(inlay::precompile ALIAS inlay_precompile)
  target_include_directories(inlay_precompile PRIVATE src)
  target_link_libraries(inlay_precompile PRIVATE inlay_runtime)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE lib_from_bin)
  set_target_properties(inlay_precompile PROPERTIES
    EXPORT_NAME precompile OUTPUT_NAME inlay-precompile INSTALL_RPATH $ORIGIN/${lib_from_bin})
  install(TARGETS inlay_precompile EXPORT inlayTargets)
else()
  message(STATUS "inlay: no CUDA Toolkit 12 or later, so only the CPU device is built")
  target_sources(inlay_runtime PRIVATE src/cuda/no_toolkit.cpp)
endif()

install(TARGETS inlay_runtime EXPORT inlayTargets)
install(DIRECTORY include/inlay TYPE INCLUDE)
