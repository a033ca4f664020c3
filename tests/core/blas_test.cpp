// The BLAS's rules for the threads that call it.
#include "core/blas.hpp"

#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>
#include <future>
#include <limits>
#include <vector>

#include "core/backend.hpp"

namespace pivotry::test {
namespace {

// Squares a matrix that is full of the number of threads, so that each caller has its own answer.
int count_wrong_products(int threads, int products) {
  constexpr Index kOrder = 200;  // Large enough for the BLAS to share.
  const std::vector<double> a(kOrder * kOrder, threads);
  const core::Block<const double> factor{a.data(), kOrder, kOrder, kOrder};
  const auto expected = static_cast<double>(kOrder * threads * threads);
  Context context(Device::cpu(), {.threads = threads});
  int wrong = 0;
  core::Backend::of(context).run([&] {
    for (int product = 0; product < products; ++product) {
      std::vector<double> c(a.size());
      core::blas::multiply_add<double>(+1, factor, factor, {c.data(), kOrder, kOrder, kOrder});
      if (std::ranges::count(c, expected) != std::ssize(c)) ++wrong;
    }
  });
  return wrong;
}

TEST(Blas, ContextsWithDifferentThreadCountsMultiplyAtOnce) {
  std::vector<std::future<int>> callers;
  for (int threads = 1; threads <= 4; ++threads) {
    callers.push_back(std::async(std::launch::async, count_wrong_products, threads, 200));
  }
  for (std::future<int>& caller : callers) EXPECT_EQ(caller.get(), 0);
}

TEST(Blas, AJobGetsEveryThreadThatItCountsOn) {
  const int was_dynamic = omp_get_dynamic();
  omp_set_dynamic(1);
  {
    const core::ThreadScope scope(omp_get_num_procs() + 1);
    int granted = 0;
#pragma omp parallel reduction(+ : granted)
    ++granted;
    EXPECT_EQ(granted, omp_get_max_threads());
  }
  EXPECT_EQ(omp_get_dynamic(), 1);
  omp_set_dynamic(was_dynamic);
}

TEST(Blas, TheLargestOfNansIsInsideTheVector) {
  const std::vector<double> nans(40, std::numeric_limits<double>::quiet_NaN());
  for (Index size = 1; size <= std::ssize(nans); ++size) {
    const Index found = core::blas::index_of_largest(size, nans.data());
    EXPECT_GE(found, 0);
    EXPECT_LT(found, size);
  }
}

}  // namespace
}  // namespace pivotry::test
