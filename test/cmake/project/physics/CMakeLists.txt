add_library(physics STATIC physics.cpp)
add_library(consumer::physics ALIAS physics)
target_include_directories(physics PUBLIC ../include PRIVATE private)
target_compile_definitions(physics PUBLIC FROM_DEPENDENCY=5 PRIVATE FROM_LIBRARY=6)
