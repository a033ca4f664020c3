#include <complex>

// Users define this, so the header must not depend on the name.
#define N 5  // NOLINT(modernize-macro-to-enum)
#include "tiny/routines.hpp"

static_assert(__cplusplus == 201703L, "this file shows that the header is C++17");

namespace pivotry::test {
namespace {

template <class T, int kN, Routine kRoutine>
struct OnHost {
  static constexpr auto kRun = &run_routine<T, kN, kRoutine>;
};

}  // namespace

std::vector<TinyAnswer> run_on_host(const TinyCall& call,
                                    const std::vector<TinyProblem>& problems) {
  const auto run = find_runner<OnHost, std::complex<float>, std::complex<double>>(call);
  std::vector<TinyAnswer> answers(problems.size());
  for (std::size_t i = 0; i < problems.size(); ++i) run(problems[i], answers[i]);
  return answers;
}

}  // namespace pivotry::test
