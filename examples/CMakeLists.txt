foreach(example 01_first_program 02_own_graphs 03_own_augmentation 04_rince_without_graphs)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE grince::grince)
  grince_warnings(${example})
  add_test(NAME "example ${example}" COMMAND ${example})
  # Each prints an accuracy, and on its synthetic data it should be 70% or more.
  set_tests_properties("example ${example}" PROPERTIES PASS_REGULAR_EXPRESSION "accuracy:? (0\\.[7-9]|1\n)")
endforeach()
