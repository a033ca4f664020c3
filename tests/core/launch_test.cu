// The checked launch, and the order of work on the GPU's streams.
#include "core/buffer.hpp"
#include "core/dispatch.hpp"
#include "cuda/launch.cuh"
#include "pivotry/error.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

// Slow enough that work which does not wait for it reads the old value.
__global__ void append_digit(int* number, int digit) {
  const int before = *number;
  for (int nap = 0; nap < 20; ++nap) __nanosleep(100'000);
  *number = 10 * before + digit;
}

class Launch : public OnTarget {
 protected:
  // Runs body(backend, numbers) on two zeros, and returns what they became.
  template <class Body>
  static std::vector<int> after(Body body) {
    cuda::Backend& backend = cuda::as_cuda(core::Backend::of(context()));
    std::vector<int> values(2);
    backend.run([&] {
      const core::Buffer<int> numbers(backend, values);
      body(backend, numbers.data());
      values = numbers.to_host();
    });
    return values;
  }

  static void append(cuda::Backend& backend, int* number, int digit,
                     const cuda::Shape& shape = {1, 1}) {
    cuda::launch(backend, "append_digit", append_digit, shape, number, digit);
  }
};

TEST_P(Launch, ARefusedLaunchNamesItsKernelAndSpoilsNothing) {
  const std::vector<int> values = after([](cuda::Backend& backend, int* numbers) {
    for (const cuda::Shape shape : {cuda::Shape{1, 1025}, {Index{1} << 32, 1}, {1, 1, 1 << 20}}) {
      expect_error<DeviceError>("launching append_digit",
                                [&] { append(backend, numbers, 1, shape); });
    }
    append(backend, numbers, 2, {0, 1});
    append(backend, numbers, 3);
  });
  EXPECT_EQ(values, (std::vector{3, 0}));
}

TEST_P(Launch, OverlappedWorkComesBetweenWhatPrecedesAndFollowsIt) {
  const std::vector<int> values = after([](cuda::Backend& backend, int* numbers) {
    append(backend, numbers + 1, 1);
    backend.overlap([&] { append(backend, numbers, 7); },
                    [&] {
                      append(backend, numbers + 1, 2);
                      append(backend, numbers + 1, 3);
                    });
    append(backend, numbers + 1, 4);
  });
  EXPECT_EQ(values, (std::vector{7, 1234}));
}

PIVOTRY_TEST_ON(Launch, Target::cuda);

}  // namespace
}  // namespace pivotry::test
