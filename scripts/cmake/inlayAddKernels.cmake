# inlay_add_kernels(target SOURCES file... [CONFIG file] [INLINE mode] [BODIES_FROM target...] [OUTPUT file.cu]
#                   [PRECOMPILE architecture...] [SPECIALIZE] [OPTIONS option...])
#
# Flags are read back from CMake's compile database, the one place that has the host compiler's exact command.
cmake_policy(VERSION 3.25)

if(INLAY_TRANSPILER AND NOT TARGET inlay::inlay)
  add_executable(inlay::inlay IMPORTED GLOBAL)
  set_target_properties(inlay::inlay PROPERTIES IMPORTED_LOCATION "${INLAY_TRANSPILER}")
endif()

function(inlay_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SPECIALIZE" "CONFIG;INLINE;OUTPUT" "SOURCES;BODIES_FROM;PRECOMPILE;OPTIONS")
  _inlay_check_arguments()

  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(per_config "")
  if(multi_config)
    set(per_config "/$<CONFIG>")
  endif()

  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT "${target}.cu")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  cmake_path(GET arg_OUTPUT PARENT_PATH output_folder)
  cmake_path(GET arg_OUTPUT FILENAME output_name)
  string(APPEND output_folder "${per_config}")
  set(output "${output_folder}/${output_name}")
  get_property(earlier_outputs TARGET ${target} PROPERTY INLAY_OUTPUTS)
  if(output IN_LIST earlier_outputs)
    message(FATAL_ERROR "inlay_add_kernels: '${target}' already generates ${output}; give another OUTPUT")
  endif()
  list(LENGTH earlier_outputs call_number)
  set(work "${CMAKE_CURRENT_BINARY_DIR}/${target}.inlay/${call_number}${per_config}")

  set(sources "")
  set(glue_files "")
  foreach(source IN LISTS arg_SOURCES)
    _inlay_locate_source("${source}" source)
    if(source IN_LIST sources)
      continue()
    endif()
    list(LENGTH sources number)
    cmake_path(GET source STEM name)
    set(glue "${work}/${name}.${number}.glue.cpp")
    # Whoever finds the glue in the compile database learns from this which source it stands for.
    file(GENERATE OUTPUT "${glue}.source" CONTENT "${source}")
    list(APPEND sources "${source}")
    list(APPEND glue_files "${glue}")
  endforeach()
  set(written "${glue_files}")
  set(options ${arg_OPTIONS})
  if(DEFINED arg_PRECOMPILE)
    list(POP_FRONT written first_glue)
    list(PREPEND written "${work}/glue.inc")
    list(APPEND options --headers "${work}/headers.txt")
    _inlay_precompile("${output}" "${work}/headers.txt" "${work}/glue.inc" "${first_glue}" ${arg_PRECOMPILE})
  endif()
  foreach(glue IN LISTS written)
    list(APPEND options --glue "${glue}")
  endforeach()
  if(DEFINED arg_CONFIG)
    cmake_path(ABSOLUTE_PATH arg_CONFIG NORMALIZE)
    list(APPEND options --config "${arg_CONFIG}")
  endif()
  if(DEFINED arg_INLINE)
    list(APPEND options "--inline=${arg_INLINE}")
  endif()
  set(runtime inlay::runtime)
  if(arg_SPECIALIZE)
    list(APPEND options --specialize)
    list(APPEND runtime inlay::specialize)
  endif()

  _inlay_object_folder(${target} "${per_config}" objects)
  set(library_objects "")
  foreach(library IN LISTS arg_BODIES_FROM)
    _inlay_object_folder(${library} "${per_config}" folder)
    list(APPEND library_objects "${folder}")
    _inlay_defer("${CMAKE_SOURCE_DIR}" _inlay_expose_library ${target} ${library} "${sources}" "${glue_files}")
  endforeach()

  set(extractor "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/inlayExtractFlags.cmake")
  set(database "${CMAKE_BINARY_DIR}/compile_commands.json")
  add_custom_command(OUTPUT "${work}/compile_commands.json"
    COMMAND "${CMAKE_COMMAND}" "-Ddatabase=${database}" "-Dwork=${work}"
            "-Dtarget=${target}" "-Dobjects=${objects}" "-Dglue_files=${glue_files}"
            "-Dlibraries=${arg_BODIES_FROM}" "-Dlibrary_objects=${library_objects}" -P "${extractor}"
    DEPENDS "${database}" "${extractor}"
    COMMENT "Reading the flags for ${output_name}"
    VERBATIM)
  add_custom_command(OUTPUT "${output}"
    BYPRODUCTS ${written}  # left alone when their text is the same
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${output_folder}"
    COMMAND inlay::inlay ${sources} ${options} -p "${work}" "@${work}/libraries.rsp"
            -o "${output}" --depfile "${work}/kernels.d" --index "${CMAKE_BINARY_DIR}/inlay-index"
    DEPENDS inlay::inlay ${sources} ${arg_CONFIG} "${work}/compile_commands.json"
    DEPFILE "${work}/kernels.d"
    COMMENT "Transpiling ${output_name}"
    VERBATIM)

  target_sources(${target} PRIVATE "${output}" ${glue_files})
  _inlay_set_source_property(${target} "${output}" HEADER_FILE_ONLY ON)
  _inlay_set_source_property(${target} "${glue_files}" SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  set_property(TARGET ${target} APPEND PROPERTY INLAY_OUTPUTS "${output}")
  # Unlike target_link_libraries, this leaves the caller free to use either of its signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${runtime})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${runtime})
  _inlay_defer("${CMAKE_CURRENT_SOURCE_DIR}" _inlay_finish ${target} "${output}" "${sources}" "${glue_files}")
endfunction()

# Since version 4.2 CMake may shorten that folder's name, and also tells it.
function(_inlay_object_folder target per_config result)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 4.2)
    set(${result} "$<TARGET_INTERMEDIATE_DIR:${target}>" PARENT_SCOPE)
  else()
    set(${result} "CMakeFiles/$<TARGET_PROPERTY:${target},NAME>.dir${per_config}" PARENT_SCOPE)  # sees through an alias
  endif()
endfunction()

# Makes `result` of the `glue` and the binaries of `cuda` for the further arguments. All inputs come from one command.
function(_inlay_precompile cuda headers glue result)
  list(TRANSFORM ARGN REPLACE "^sm_" "" OUTPUT_VARIABLE architectures)
  list(REMOVE_DUPLICATES architectures)
  cmake_path(GET cuda FILENAME name)
  add_custom_command(OUTPUT "${result}"
    COMMAND inlay::precompile "${cuda}" "${headers}" "${glue}" "${result}" ${architectures}
    DEPENDS inlay::precompile "${cuda}"
    COMMENT "Precompiling ${name}"
    VERBATIM)
endfunction()

# Reads the variables of inlay_add_kernels.
function(_inlay_check_arguments)
  set(not_architectures ${arg_PRECOMPILE})
  list(FILTER not_architectures EXCLUDE REGEX "^(sm_)?[1-9][0-9][0-9]?$")
  if(NOT TARGET ${target})
    set(problem "there is no target '${target}'")
  elseif(DEFINED arg_UNPARSED_ARGUMENTS)
    list(JOIN arg_UNPARSED_ARGUMENTS " " words)
    set(problem "unexpected arguments: ${words}")
  elseif(DEFINED arg_KEYWORDS_MISSING_VALUES)
    list(GET arg_KEYWORDS_MISSING_VALUES 0 keyword)
    set(problem "${keyword} needs a value")
  elseif(NOT DEFINED arg_SOURCES)
    set(problem "SOURCES is required")
  elseif(DEFINED arg_INLINE AND NOT arg_INLINE MATCHES "^(bound|all|none)$")
    set(problem "INLINE is '${arg_INLINE}', but must be bound, all or none")
  elseif(NOT "${not_architectures}" STREQUAL "")
    list(GET not_architectures 0 word)
    set(problem "PRECOMPILE has '${word}', but takes architectures such as 90 or sm_90")
  elseif(DEFINED arg_PRECOMPILE AND NOT TARGET inlay::precompile)
    set(problem "PRECOMPILE needs an inlay that was built with the CUDA Toolkit")
  elseif(arg_SPECIALIZE AND NOT TARGET inlay::specialize)
    set(problem "SPECIALIZE needs an inlay that was built with its transpiler")
  elseif(NOT TARGET inlay::inlay)
    set(problem "inlay was built without its transpiler, so set INLAY_TRANSPILER to an inlay program")
  elseif(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    set(problem "the generator must be Ninja or Make")
  else()
    get_target_property(home ${target} SOURCE_DIR)
    if(home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
      return()
    endif()
    set(problem "call it in the directory that defines '${target}'")
  endif()
  message(FATAL_ERROR "inlay_add_kernels: ${problem}")
endfunction()

# As in add_executable, a relative path may also name a generated file.
function(_inlay_locate_source source result)
  cmake_path(ABSOLUTE_PATH source NORMALIZE OUTPUT_VARIABLE path)
  cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE built)
  # Asking about a file in the build folder makes CMake look for the target's other relative sources there.
  if(NOT EXISTS "${path}")
    get_source_file_property(generated "${built}" GENERATED)
    if(generated OR EXISTS "${built}")
      set(path "${built}")
    endif()
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# set_property does not evaluate the $<CONFIG> in a file's name. A further argument says how to append.
function(_inlay_set_source_property target files property value)
  set(all "")
  foreach(config IN LISTS CMAKE_CONFIGURATION_TYPES ITEMS "")
    string(REPLACE "$<CONFIG>" "${config}" paths "${files}")
    list(APPEND all ${paths})
  endforeach()
  list(REMOVE_DUPLICATES all)
  set_property(SOURCE ${all} TARGET_DIRECTORY ${target} ${ARGN} PROPERTY ${property} "${value}")
endfunction()

# Calls `command` at the end of `directory`, with the values that its arguments have now.
function(_inlay_defer directory command)
  set(code "cmake_language(DEFER DIRECTORY [==[${directory}]==] CALL ${command}")
  math(EXPR last "${ARGC} - 1")
  foreach(i RANGE 2 ${last})
    string(APPEND code " [==[${ARGV${i}}]==]")
  endforeach()
  cmake_language(EVAL CODE "${code})")
endfunction()

function(_inlay_expose_library target library sources glue_files)
  if(NOT TARGET ${library})
    message(FATAL_ERROR "inlay_add_kernels: BODIES_FROM names '${library}', which is not a target")
  endif()
  get_target_property(imported ${library} IMPORTED)
  get_target_property(type ${library} TYPE)
  if(imported OR type STREQUAL "INTERFACE_LIBRARY")
    message(FATAL_ERROR "inlay_add_kernels: BODIES_FROM names '${library}', which this build does not compile")
  endif()
  get_target_property(library ${library} NAME)
  set_property(TARGET ${library} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  if(NOT library STREQUAL target)
    add_dependencies(${target} ${library})  # its sources may be generated
    _inlay_lend_flags(${target} ${library} "${sources}" "${glue_files}")
  endif()
endfunction()

# The linker prefers the glue to the library's own object, so without the library's flags even the ordinary call
# would change.
function(_inlay_lend_flags target library sources glue_files)
  foreach(property COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    set(${property} "$<TARGET_PROPERTY:${library},${property}>")
  endforeach()
  # A source's options know no SHELL: prefix. The glue needs its target's standard.
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.27)
    string(APPEND COMPILE_FLAGS " $<JOIN:$<LIST:TRANSFORM,$<FILTER:${COMPILE_OPTIONS},INCLUDE,^SHELL:>,REPLACE,^SHELL:,>, >")
  endif()
  set(COMPILE_OPTIONS "$<FILTER:${COMPILE_OPTIONS},EXCLUDE,^(SHELL:|-std=)>")

  get_target_property(home ${library} SOURCE_DIR)
  get_property(entries TARGET ${library} PROPERTY SOURCES)
  foreach(entry IN LISTS entries)
    cmake_path(ABSOLUTE_PATH entry BASE_DIRECTORY "${home}" NORMALIZE)
    list(FIND sources "${entry}" position)
    if(position EQUAL -1)
      continue()
    endif()
    list(GET glue_files ${position} glue)
    foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
      get_property(own SOURCE "${entry}" TARGET_DIRECTORY ${library} PROPERTY ${property})
      _inlay_set_source_property(${target} "${glue}" ${property} "${${property}};${own}" APPEND)
    endforeach()
    get_property(own SOURCE "${entry}" TARGET_DIRECTORY ${library} PROPERTY COMPILE_FLAGS)
    _inlay_set_source_property(${target} "${glue}" COMPILE_FLAGS " ${COMPILE_FLAGS} ${own}" APPEND_STRING)
  endforeach()
endfunction()

# What depends on commands that may follow the call.
function(_inlay_finish target output sources glue_files)
  foreach(source glue IN ZIP_LISTS sources glue_files)
    foreach(property COMPILE_DEFINITIONS COMPILE_FLAGS COMPILE_OPTIONS INCLUDE_DIRECTORIES SKIP_PRECOMPILE_HEADERS)
      get_property(value SOURCE "${source}" PROPERTY ${property})
      if(property STREQUAL "COMPILE_FLAGS")
        _inlay_set_source_property(${target} "${glue}" ${property} " ${value}" APPEND_STRING)
      elseif(NOT "${value}" STREQUAL "")
        _inlay_set_source_property(${target} "${glue}" ${property} "${value}" APPEND)
      endif()
    endforeach()
  endforeach()

  get_property(listed TARGET ${target} PROPERTY SOURCES)
  foreach(entry IN LISTS listed)
    if(entry MATCHES "\\$<")
      continue()
    endif()
    _inlay_locate_source("${entry}" path)
    get_source_file_property(generated "${path}" GENERATED)
    if(path IN_LIST sources)
      list(REMOVE_ITEM listed "${entry}")  # its glue is compiled in its place
    elseif(generated AND NOT path MATCHES "\\.(c|cc|cpp|cxx|cu|o)$")
      add_custom_command(OUTPUT "${output}" APPEND DEPENDS "${path}")  # a header that must exist first
    endif()
  endforeach()
  set_property(TARGET ${target} PROPERTY SOURCES "${listed}")
endfunction()
