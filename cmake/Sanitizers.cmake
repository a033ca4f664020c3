# With PIVOTRY_SANITIZE, any bad access, leak or undefined behaviour in C++ code ends the program.

if(PIVOTRY_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-fno-omit-frame-pointer>")
  # Highway and tiny.hpp force inlining under this macro. Instrumented, their kernels then take up
  # to six times as long to compile, and run no faster.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-U__OPTIMIZE__>)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
