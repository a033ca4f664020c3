#include <cuComplex.h>

#include <algorithm>

#include "tiny/managed.cuh"
#include "tiny/routines.hpp"

namespace pivotry::test {
namespace {

constexpr unsigned kThreads = 64;

template <class T, int kN, Routine kRoutine>
__global__ void run_each(const TinyProblem* problems, TinyAnswer* answers, unsigned count) {
  const unsigned i = blockIdx.x * kThreads + threadIdx.x;
  if (i < count) run_routine<T, kN, kRoutine>(problems[i], answers[i]);
}

template <class T, int kN, Routine kRoutine>
struct OnDevice {
  static void launch(const TinyProblem* problems, TinyAnswer* answers, unsigned count) {
    run_each<T, kN, kRoutine><<<count / kThreads + 1, kThreads>>>(problems, answers, count);
  }
  static constexpr auto kRun = &launch;
};

}  // namespace

std::vector<TinyAnswer> run_on_device(const TinyCall& call,
                                      const std::vector<TinyProblem>& problems) {
  const auto given = make_managed<TinyProblem>(problems.size());
  const auto answers = make_managed<TinyAnswer>(problems.size());
  std::copy_n(problems.begin(), problems.size(), given.get());
  find_runner<OnDevice, cuFloatComplex, cuDoubleComplex>(call)(given.get(), answers.get(),
                                                               problems.size());
  finish_kernel();
  return {answers.get(), answers.get() + problems.size()};
}

}  // namespace pivotry::test
