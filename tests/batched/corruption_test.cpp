// The verifier is shown answers that were damaged between the elimination and its verdict.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <complex>
#include <limits>
#include <random>
#include <span>
#include <vector>

#include "batched/run.hpp"
#include "batched/steps.hpp"
#include "dense/matrices.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

using batched::EquilibratedCopy;
using batched::Operation;
using batched::Task;

// The device's own steps, but one entry of every second answer changes before it is verified.
template <class T>
class DamagingSteps final : public batched::Steps<T> {
 public:
  explicit DamagingSteps(core::Backend& backend)
      : backend_(backend), real_(batched::make_steps<T>(backend)) {}

  [[nodiscard]] std::size_t slice_bytes() const override { return std::size_t{1} << 30; }
  [[nodiscard]] std::size_t workspace_bytes(int order) const override {
    return real_->workspace_bytes(order);
  }
  void eliminate(const Task<T>& task) override { real_->eliminate(task); }
  void equilibrate(const Task<T>& task, const EquilibratedCopy<T>& equilibrated) override {
    real_->equilibrate(task, equilibrated);
  }

  [[nodiscard]] batched::Workers careful_workers(int order) const override {
    return real_->careful_workers(order);
  }
  // The verdicts stay as the verifier gave them.
  void decide(const Task<T>& /*task*/, std::byte* /*workspaces*/) override {}

  void verify(const Task<T>& task, const EquilibratedCopy<T>& equilibrated) override {
    const batched::Stack<T> answers =
        task.operation == Operation::solve ? equilibrated.sides : equilibrated.inverse;
    std::vector<T> entries(task.count * answers.size());
    const std::size_t bytes = entries.size() * sizeof(T);
    backend_.copy({entries.data(), bytes, answers.data, bytes, bytes, 1});
    using Limits = std::numeric_limits<RealOf<T>>;
    const std::array<RealOf<T>, 4> errors = {100000 * Limits::epsilon(), -1, Limits::quiet_NaN(),
                                             Limits::infinity()};
    std::mt19937_64 random(task.order());
    for (Index item = 1; item < task.count; item += 2) {
      const std::span answer = std::span(entries).subspan(item * answers.size(), answers.size());
      const T largest = std::ranges::max(answer, {}, [](T entry) { return std::abs(entry); });
      answer[random() % answer.size()] += largest * errors.at(item / 2 % errors.size());
    }
    backend_.copy({answers.data, bytes, entries.data(), bytes, bytes, 1});
    real_->verify(task, equilibrated);
  }

 private:
  core::Backend& backend_;
  std::unique_ptr<batched::Steps<T>> real_;
};

template <class T>
void expect_damage_found(core::Backend& backend, Operation operation, int n) {
  constexpr Index kCount = 80;
  const ShuffledDominant<T> dominant(n);
  const Matrix<T> a = generate<T>(kCount * n, n, Layout::row_major, [&](Index row, Index column) {
    return dominant(row % n, column) + random_entry<T>(1, row, column) / RealOf<T>{4};
  });
  const int columns = operation == Operation::solve ? 2 : n;
  Matrix<T> x = random_matrix<T>(kCount * n, columns);
  std::vector<Status> statuses(kCount);
  const Task<T> task = {.operation = operation,
                        .count = kCount,
                        .a = {a.entries.data(), n, n},
                        .x = {x.entries.data(), n, columns},
                        .status = statuses.data()};
  backend.run([&] {
    DamagingSteps<T> steps(backend);
    batched::run(backend, steps, task, Memory::host, /*check=*/true);
  });
  for (Index item = 0; item < kCount; ++item) {
    const bool is_sound = item % 2 == 0;
    ASSERT_EQ(statuses[item] == Status::ok, is_sound) << "order " << n << ", item " << item;
    ASSERT_EQ(batched::is_undecided(statuses[item]), !is_sound);
  }
}

using Damage = OnTarget;
PIVOTRY_TEST_ON(Damage, Target::cpu, Target::cuda);

TEST_P(Damage, ToOneEntryLeavesThatAnswerAloneUndecided) {
  core::Backend& backend = core::Backend::of(context());
  for (const Operation operation : {Operation::inverse, Operation::solve}) {
    for (const int n : {2, 5, 12, 33}) {
      expect_damage_found<float>(backend, operation, n);
      expect_damage_found<double>(backend, operation, n);
      expect_damage_found<std::complex<float>>(backend, operation, n);
      expect_damage_found<std::complex<double>>(backend, operation, n);
    }
  }
}

}  // namespace
}  // namespace pivotry::test
