# Run at build time. From the project's compile `database`, writes into the folder `work`:
#   compile_commands.json  the commands of the `glue_files` of `target`, listed under their sources, and those
#                          of the `libraries`; it is touched only if it changes, as that reruns the transpiler
#   libraries.rsp          a --library option for each source of the `libraries`
# `objects` and `library_objects` are the folders of their object files.
cmake_minimum_required(VERSION 3.25)

file(READ "${database}" text)
# These would upset CMake's lists, and mean the same to JSON.
string(REPLACE ";" "\\u003b" text "${text}")
string(REPLACE "[" "\\u005b" text "${text}")
string(REPLACE "]" "\\u005d" text "${text}")
# CMake leaves the build tool's escape in the database.
string(REPLACE "\\\\$$" "\\\\$" text "${text}")

# Finds entries by their object file. string(JSON) would parse the whole database again for each.
function(find_entries folder result)
  # A command names it from the folder where it runs.
  string(REGEX MATCH "(CMakeFiles|\\.o)/[^/]+(/[^/]+)?$" folder "${folder}")
  string(REGEX REPLACE "[.+]" "\\\\\\0" objects "${folder}/")
  string(REGEX MATCHALL "{\n[^\n]*\n *\"command\": [^\n]* -o [^\n]*${objects}[^\n]*\n( [^\n]*\n)*}" entries "${text}")
  set(${result} "${entries}" PARENT_SCOPE)
endfunction()

# In a form that suits both JSON and response files.
function(quote word result)
  string(REGEX REPLACE "[\"\\\\]" "\\\\\\0" word "${word}")
  set(${result} "\"${word}\"" PARENT_SCOPE)
endfunction()

function(quoted_source_of file result)
  if(EXISTS "${file}.source")
    file(READ "${file}.source" file)
  endif()
  quote("${file}" file)
  set(${result} "${file}" PARENT_SCOPE)
endfunction()

set(kept "")
macro(keep_entry)
  quoted_source_of("${file}" source)
  string(JSON entry SET "${entry}" file "${source}")
  string(APPEND kept ",\n${entry}")
endmacro()

find_entries("${objects}" entries)
foreach(entry IN LISTS entries)
  string(JSON file GET "${entry}" file)
  if(file IN_LIST glue_files)
    keep_entry()
  endif()
endforeach()
if(kept STREQUAL "")
  message(FATAL_ERROR "inlay_add_kernels: ${database} has no command for '${target}'")
endif()

set(options "")
set(count 0)
foreach(library folder IN ZIP_LISTS libraries library_objects)
  set(count_before ${count})
  find_entries("${folder}" entries)
  foreach(entry IN LISTS entries)
    string(JSON file GET "${entry}" file)
    if(NOT file MATCHES "\\.(C|CPP|cc|cpp|cxx|c\\+\\+)$" OR file MATCHES "/cmake_pch\\.[^/]*$")
      continue()
    endif()
    keep_entry()
    string(JSON command GET "${entry}" command)
    math(EXPR count "${count} + 1")
    file(WRITE "${work}/library.${count}.rsp" "${source} -- ${command}\n")
    quote("${work}/library.${count}.rsp" path)
    string(APPEND options "--library ${path}\n")
  endforeach()
  if(count EQUAL count_before)
    message(FATAL_ERROR "inlay_add_kernels: BODIES_FROM names '${library}', which has no C++ source")
  endif()
endforeach()
file(WRITE "${work}/libraries.rsp" "${options}")

string(SUBSTRING "${kept}" 1 -1 kept)
file(WRITE "${work}/compile_commands.new" "[${kept}\n]\n")
file(COPY_FILE "${work}/compile_commands.new" "${work}/compile_commands.json" ONLY_IF_DIFFERENT)
