pivotry_add_test(stack_tests stack_test.cpp)
