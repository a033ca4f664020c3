# Installs the build in BUILD under SCRATCH, moves it, and uses it from there as a user would.

function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE
                  COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE ${SCRATCH})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${SCRATCH}/staged)
file(RENAME ${SCRATCH}/staged ${SCRATCH}/prefix)

run(${BUILD}/pivotry info --json)
string(JSON built_blas GET "${output}" blas)
run(${SCRATCH}/prefix/bin/pivotry info --json)
string(JSON installed_blas GET "${output}" blas)
if(NOT installed_blas STREQUAL built_blas)
  message(FATAL_ERROR "The installed command loads ${installed_blas} in place of ${built_blas}")
endif()

run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${SCRATCH}/user -G ${GENERATOR}
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${SCRATCH}/prefix -DEXPECTED_BLAS=${BLAS})
run(${CMAKE_COMMAND} --build ${SCRATCH}/user)
run(${SCRATCH}/user/user)
if(NOT output MATCHES "solution: 1 2 3")
  message(FATAL_ERROR "The user's program gave the wrong answer")
endif()
run(${SCRATCH}/user/from_files lp cpu - ${CMAKE_CURRENT_LIST_DIR}/../../../examples/bakery.lp)
if(NOT output MATCHES "\"objective\": 592")
  message(FATAL_ERROR "The program with pivotry::io gave the wrong answer")
endif()

run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/tiny -B ${SCRATCH}/tiny -G ${GENERATOR}
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${SCRATCH}/prefix)
run(${CMAKE_COMMAND} --build ${SCRATCH}/tiny)
run(${SCRATCH}/tiny/user)
if(NOT output MATCHES "determinant: -16")
  message(FATAL_ERROR "The program with tiny.hpp alone gave the wrong answer")
endif()
file(REMOVE_RECURSE ${SCRATCH})
