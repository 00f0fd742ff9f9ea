find_path(INLAY_LLVM_ROOT include/clang/AST/ASTContext.h PATHS /usr/lib/llvm-22 /usr/lib/llvm-19 NO_DEFAULT_PATH
  DOC "The Clang and LLVM installation to build against")
if(INLAY_LLVM_ROOT)
  find_package(LLVM CONFIG PATHS ${INLAY_LLVM_ROOT} NO_DEFAULT_PATH QUIET)
endif()
if(NOT LLVM_FOUND)
  find_package(LLVM CONFIG QUIET)
endif()
if(NOT LLVM_VERSION_MAJOR MATCHES "^(22|19)$")
  message(FATAL_ERROR "The transpiler needs the libraries and headers of Clang 22 or 19, and found LLVM '${LLVM_VERSION}'. "
    "Run scripts/setup, or name an installation with -DINLAY_LLVM_ROOT=DIR in a new build folder.")
endif()
find_library(INLAY_CLANG_LIBRARY clang-cpp HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_package(CLI11 REQUIRED)

# Everything from the tree to the text. It knows nothing of Clang.
set(core_folders support ir analysis bind check lower inline simplify specialise resumable schedule emit/cuda emit/glue)
list(TRANSFORM core_folders APPEND /*.[ch]pp OUTPUT_VARIABLE patterns)
file(GLOB core_sources CONFIGURE_DEPENDS ${patterns})
add_custom_command(OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} "-DFOLDERS=${core_folders}" -P ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  DEPENDS ${core_sources} check_layers.cmake
  COMMENT "Checking what each stage includes"
  VERBATIM)
# The definitions that a .cu may need, as text. Later ones may use earlier ones.
set(helpers "")
foreach(part loops threads packs printing atomics columns checks heap half limits older)
  file(READ emit/cuda/helpers/${part}.cuh text)
  string(REGEX REPLACE "// clang-format o[nf]+\n" "" text "${text}")
  string(APPEND helpers "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS emit/cuda/helpers/${part}.cuh)
endforeach()
file(CONFIGURE OUTPUT helpers.inc CONTENT "R\"cuda(@helpers@)cuda\"\n" @ONLY)
set_source_files_properties(emit/cuda/helpers.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
set(tree_hashes "")
foreach(file ir/type.hpp ir/tree.hpp ir/operations.hpp ir/serialise.cpp)
  file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/${file} hash)
  string(APPEND tree_hashes ${hash})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
string(SHA256 tree_hash ${tree_hashes})
string(SUBSTRING ${tree_hash} 0 8 tree_hash)
set_source_files_properties(ir/tree_version.cpp PROPERTIES
  COMPILE_DEFINITIONS "INLAY_TREE_VERSION=\"${PROJECT_VERSION}-${tree_hash}\"" SKIP_PRECOMPILE_HEADERS ON)
add_library(inlay_core STATIC ${core_sources} pipeline.cpp specialised_kernel.cpp layers.checked)
# It also goes into inlay_specialize, which must show none of it.
set_target_properties(inlay_core PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(inlay_core PUBLIC . ${PROJECT_SOURCE_DIR}/runtime/include)  # for inlay/forms.hpp
# LLVM's own folder may also hold libc++abi's cxxabi.h, which would hide libstdc++'s.
set(llvm_headers ${CMAKE_CURRENT_BINARY_DIR}/llvm-headers)
file(MAKE_DIRECTORY ${llvm_headers})
foreach(folder llvm llvm-c clang clang-c)
  file(CREATE_LINK ${LLVM_INCLUDE_DIR}/${folder} ${llvm_headers}/${folder} SYMBOLIC)
endforeach()
target_include_directories(inlay_core SYSTEM PUBLIC ${llvm_headers})
target_precompile_headers(inlay_core PRIVATE <algorithm> <deque> <functional> <map> <memory> <optional> <ranges> <set>
  <span> <string> <unordered_map> <unordered_set> <vector> <llvm/ADT/StringExtras.h>)
# Parsing takes most of a run, so more optimisation would cost build time and gain little.
target_compile_options(inlay_core PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)

add_library(inlay_config STATIC config/config.cpp config/config_name.cpp)
# Shared: mixing a static LLVM with Clang's library registers every option twice.
target_link_libraries(inlay_config PUBLIC inlay_core LLVM)
target_compile_options(inlay_config PRIVATE -O0)

# What inlay::specialize needs: the core, and the part of the runtime that feeds it.
file(GLOB specialize_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/runtime/src/specialise/*.cpp)
add_library(inlay_specialize SHARED ${specialize_sources})
add_library(inlay::specialize ALIAS inlay_specialize)
set_target_properties(inlay_specialize PROPERTIES
  EXPORT_NAME specialize
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/runtime
  INSTALL_RPATH $ORIGIN
  VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(inlay_specialize PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
target_compile_definitions(inlay_specialize PUBLIC INLAY_SPECIALIZE)
find_library(INLAY_LLVM_SUPPORT libLLVMSupport.a HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(INLAY_LLVM_DEMANGLE libLLVMDemangle.a HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
target_link_libraries(inlay_specialize PUBLIC inlay_runtime PRIVATE inlay_core ${INLAY_LLVM_SUPPORT} ${INLAY_LLVM_DEMANGLE})
target_link_options(inlay_specialize PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:-z,defs LINKER:-z,nodelete)
install(TARGETS inlay_specialize EXPORT inlayTargets)

set(builtins_directory ${CMAKE_INSTALL_DATADIR}/inlay/builtins)
# It holds only a link to inlay's headers. The prefix's own folder may be /usr/include, which must not be searched
# before the C++ library's.
set(headers_directory ${CMAKE_INSTALL_DATADIR}/inlay/include)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_INCLUDEDIR BASE_DIRECTORY ${headers_directory} OUTPUT_VARIABLE link_target)
cmake_path(RELATIVE_PATH headers_directory BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE headers_from_bin)
cmake_path(RELATIVE_PATH builtins_directory BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE builtins_from_bin)
set_source_files_properties(support/installation.cpp PROPERTIES COMPILE_DEFINITIONS
  "INLAY_VERSION=\"${PROJECT_VERSION}\";INLAY_HEADERS_FROM_BIN=\"${headers_from_bin}\";INLAY_BUILTINS_FROM_BIN=\"${builtins_from_bin}\";INLAY_CLANG_DRIVER=\"${LLVM_TOOLS_BINARY_DIR}/clang\";INLAY_CLANG_RESOURCES=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")

file(GLOB_RECURSE frontend_sources CONFIGURE_DEPENDS frontend/*.cpp)
add_library(inlay_frontend STATIC ${frontend_sources})
target_link_libraries(inlay_frontend PUBLIC inlay_config ${INLAY_CLANG_LIBRARY})
target_precompile_headers(inlay_frontend PRIVATE frontend/clang_ast.hpp)
# Clang does the heavy work here, and optimising its inline functions again would double the build time.
target_compile_options(inlay_frontend PRIVATE -O0)
# These see each token or macro of a source. The precompiled header only fits unoptimised code.
set_source_files_properties(frontend/limits.cpp frontend/macros.cpp frontend/unit.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1> SKIP_PRECOMPILE_HEADERS ON)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp review/*.cpp)
add_executable(inlay ${cli_sources})
add_executable(inlay::inlay ALIAS inlay)
target_link_libraries(inlay PRIVATE inlay_frontend CLI11::CLI11)
target_compile_options(inlay PRIVATE -O0)

# The build tree is laid out like an installation, so the program finds its files in the same way in both.
set_target_properties(inlay PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}>
  INSTALL_RPATH_USE_LINK_PATH ON)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR} ${PROJECT_BINARY_DIR}/${builtins_directory})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime/include/inlay ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR}/inlay SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/builtins/inlay ${PROJECT_BINARY_DIR}/${builtins_directory}/inlay SYMBOLIC)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${headers_directory})
file(CREATE_LINK ${link_target}/inlay ${PROJECT_BINARY_DIR}/${headers_directory}/inlay SYMBOLIC)

install(TARGETS inlay EXPORT inlayTargets)
install(DIRECTORY ${PROJECT_BINARY_DIR}/${headers_directory}/ DESTINATION ${headers_directory})
install(DIRECTORY builtins/ DESTINATION ${builtins_directory})
