#include <gmock/gmock.h>

#include "core/blas_runtime.hpp"

int main(int argc, char** argv) {
  pivotry::restart_if_blas_is_slow(argv);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
