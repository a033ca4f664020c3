# pivotry_warnings(<target>) turns on the project's compiler warnings.

function(pivotry_warnings target)
  set(host -Wall -Wextra -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual)
  set(device "")
  if(PIVOTRY_WARNINGS_AS_ERRORS)
    list(APPEND host -Werror)
    set(device --Werror=all-warnings)
  endif()
  list(JOIN host "," through_nvcc)
  # The host code that nvcc generates is not pedantically clean.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${host};-Wpedantic;-Wconversion;-Wno-sign-conversion>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${through_nvcc};${device}>")
endfunction()
