# Each sample's generated .cu is committed. `scripts/build refresh-samples` brings them up to date.
add_custom_target(refresh-samples)

# For the samples that write pictures. As a system header, stb is exempt from our warnings.
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY libstb.a REQUIRED)
add_library(sample_stb INTERFACE)
target_include_directories(sample_stb SYSTEM INTERFACE ${STB_INCLUDE_DIR})
target_link_libraries(sample_stb INTERFACE ${STB_LIBRARY})

file(GLOB lists RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH sample)
  add_subdirectory(${sample})
  if(NOT TARGET ${sample})  # it needs something optional
    continue()
  endif()
  get_target_property(has_own_run_test ${sample} HAS_OWN_RUN_TEST)
  if(has_own_run_test)
    add_compile_tests(samples.${sample} ${sample} ${CMAKE_CURRENT_SOURCE_DIR}/${sample})
  else()
    add_device_tests(samples.${sample} ${sample} ${CMAKE_CURRENT_SOURCE_DIR}/${sample})
  endif()

  get_target_property(generated ${sample} INLAY_OUTPUTS)
  set(committed ${CMAKE_CURRENT_SOURCE_DIR}/${sample}/${sample}.cu)
  add_test(NAME samples.${sample}.current
    COMMAND sh -c "diff -u \"$0\" \"$1\" || ! echo 'run: scripts/build refresh-samples'" ${committed} ${generated})
  add_dependencies(refresh-samples ${sample})
  add_custom_command(TARGET refresh-samples POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${generated} ${committed} VERBATIM)
endforeach()
