find_package(GTest REQUIRED CONFIG)

# The ordinary calls are short, and the device compiles its own code. The tests need their asserts.
add_compile_options(-O0 -UNDEBUG)

# The other arguments are those of inlay_add_kernels.
function(add_launch_test name)
  add_executable(launch_${name})
  inlay_add_kernels(launch_${name} ${ARGN})
  target_include_directories(launch_${name} PRIVATE include)
  target_link_libraries(launch_${name} PRIVATE GTest::gmock_main)
  add_device_tests(launch.${name} launch_${name} ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/include)
endfunction()

foreach(mode bound all none)
  add_launch_test(bindings_${mode} SOURCES bindings_test.cpp second_source.cpp CONFIG bindings.yaml INLINE ${mode})
endforeach()
add_launch_test(data SOURCES data_test.cpp)
add_launch_test(control SOURCES control_test.cpp)
add_launch_test(config SOURCES config_test.cpp CONFIG config.yaml)
add_launch_test(algorithms SOURCES algorithms_test.cpp CONFIG algorithms.yaml)
add_launch_test(loop_forms SOURCES loop_forms_test.cpp)
add_launch_test(graphs SOURCES graphs_test.cpp hierarchies_test.cpp CONFIG graphs.yaml)
add_launch_test(unused_members SOURCES unused_members_test.cpp CONFIG unused_members.yaml)
# Calls on the way to a phase are inlined in every mode, and the helpers that hold shared memory only in "all".
foreach(mode bound none)
  add_launch_test(phases_${mode} SOURCES phases_test.cpp CONFIG phases.yaml INLINE ${mode})
endforeach()
foreach(mode bound all)
  add_launch_test(threads_${mode} SOURCES threads_test.cpp CONFIG threads.yaml INLINE ${mode})
endforeach()

add_executable(print_device print_device.cpp)
target_link_libraries(print_device PRIVATE inlay::runtime)
set_target_properties(print_device PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS print_device RUNTIME DESTINATION tools ${gpu_check})
add_dependencies(device-programs print_device)
