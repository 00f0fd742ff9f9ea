# Each sample's generated .cu is committed. `scripts/build refresh-samples` brings them up to date.
add_custom_target(refresh-samples)

foreach(sample sum intrinsics)
  add_subdirectory(${sample})
  add_device_tests(samples.${sample} ${sample} ${CMAKE_CURRENT_SOURCE_DIR}/${sample})

  get_target_property(generated ${sample} INLAY_OUTPUTS)
  set(committed ${CMAKE_CURRENT_SOURCE_DIR}/${sample}/${sample}.cu)
  add_test(NAME samples.${sample}.current
    COMMAND sh -c "diff -u \"$0\" \"$1\" || ! echo 'run: scripts/build refresh-samples'" ${committed} ${generated})
  add_dependencies(refresh-samples ${sample})
  add_custom_command(TARGET refresh-samples POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${generated} ${committed} VERBATIM)
endforeach()
