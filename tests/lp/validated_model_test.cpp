// What validation accepts, fills in and refuses.
#include "lp/model/validated_model.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <optional>

#include "core/buffer.hpp"
#include "lp/known.hpp"
#include "pivotry/error.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

using Dense = MatrixView<const double>;
using testing::ElementsAre;

class Validation : public OnTarget {
 protected:
  const lp::ValidatedModel& validate(const lp::Model& model) {
    core::Backend& backend = core::Backend::of(context());
    backend.run([&] { validated_.emplace(backend, model); });
    return *validated_;
  }

  template <class E>
  void expect_refused(const std::string& text, const lp::Model& model) {
    expect_error<E>(text, [&] { return validate(model).rows(); });
  }

  const Program program =
      Program::minimizing({1, 2, 3}).add_row({1, 0, 2}, {}).add_row({4, 5, 6}, {});

 private:
  std::optional<lp::ValidatedModel> validated_;
};
PIVOTRY_TEST_ON(Validation, Target::cpu, Target::cuda);

TEST_P(Validation, FillsInTheBoundsAndBorrowsTheMatrix) {
  const lp::ValidatedModel& validated =
      validate({.matrix = program.model().matrix, .costs = program.costs});
  EXPECT_EQ(validated.rows(), 2);
  EXPECT_EQ(validated.columns(), 3);
  const auto list = [](std::span<const double> all) { return Numbers(all.begin(), all.end()); };
  EXPECT_THAT(list(validated.model().row_lower), ElementsAre(-kInfinity, -kInfinity));
  EXPECT_THAT(list(validated.model().row_upper), ElementsAre(kInfinity, kInfinity));
  EXPECT_THAT(list(validated.model().column_lower), ElementsAre(0, 0, 0));
  EXPECT_THAT(list(validated.model().column_upper), ElementsAre(kInfinity, kInfinity, kInfinity));
  EXPECT_EQ(std::get<Dense>(validated.model().matrix).data(), program.entries.data());
}

TEST_P(Validation, AcceptsEmptyShapesCrossedBoundsAndHugeEntries) {
  EXPECT_EQ(std::get<lp::SparseView>(validate({}).model().matrix).pattern.offsets.size(), 1U);
  for (const Storage storage : kStorages) {
    EXPECT_EQ(validate(Stored(Program::minimizing({1, 2}), storage).model()).columns(), 2);
    EXPECT_EQ(validate(Stored(Program::minimizing({}).add_row({}, {1, 0}), storage).model()).rows(),
              1);
  }
  EXPECT_EQ(validate(Program::minimizing({1, 1}).add_row({1e308, 1e308}, {}).model()).rows(), 1);
}

TEST_P(Validation, NamesTheFirstCoefficientThatIsNotFinite) {
  Program large = known_dense(200, 300).program;
  large(150, 7) = large(199, 299) = std::nan("");
  for (const Storage storage : kStorages) {
    expect_refused<InputError>("row 150, column 7 is nan", Stored(large, storage).model());
  }
  large(150, 7) = -kInfinity;
  expect_refused<InputError>("row 150, column 7 is -inf", large.model());
}

TEST_P(Validation, NamesAnyOtherNumberThatHasNoMeaning) {
  const auto expect_named = [&](auto list, double value, const std::string& text) {
    Program wrong = program;
    (wrong.*list)[1] = value;
    expect_refused<InputError>(text, wrong.model());
    (wrong.*list)[1] = std::nan("");
    expect_refused<InputError>("1 is nan", wrong.model());
  };
  expect_named(&Program::costs, kInfinity, "the cost of column 1 is inf");
  expect_named(&Program::row_lower, kInfinity, "the lower bound of row 1 is inf");
  expect_named(&Program::row_upper, -kInfinity, "the upper bound of row 1 is -inf");
  expect_named(&Program::column_lower, kInfinity, "the lower bound of column 1 is inf");
  expect_named(&Program::column_upper, -kInfinity, "the upper bound of column 1 is -inf");
  lp::Model model = program.model();
  model.constant = kInfinity;
  expect_refused<InputError>("constant is inf", model);
}

TEST_P(Validation, RefusesListsOfTheWrongSize) {
  for (const auto list : {&lp::Model::costs, &lp::Model::row_lower, &lp::Model::row_upper,
                          &lp::Model::column_lower, &lp::Model::column_upper}) {
    lp::Model model = program.model();
    model.*list = (model.*list).first(1);
    expect_refused<UsageError>("but there are 1 ", model);
  }
  expect_refused<UsageError>("null pointer", {Dense(nullptr, 2, 3), program.costs});
}

TEST_P(Validation, RefusesAMalformedSparseMatrix) {
  const std::vector<Index> offsets = {0, 2};
  const std::vector<std::uint32_t> indices = {2, 2};
  const Numbers values = {1e308, 1e308};
  expect_refused<InputError>("row 0, column 2 is inf",
                             {lp::SparseView{{1, 3, offsets, indices}, values}, program.costs});
  expect_refused<UsageError>("2 indices, but there are 0 values",
                             {lp::SparseView{{1, 3, offsets, indices}}, program.costs});
  expect_refused<UsageError>("holds the index 2",
                             {lp::SparseView{{1, 2, offsets, indices}, values}});
}

TEST_P(Validation, BringsAMatrixInDeviceMemoryToTheHost) {
  const Stored stored(program, Storage::strided_columns);
  const Index stride = std::get<Dense>(stored.model().matrix).stride();
  core::Backend& backend = core::Backend::of(context());
  core::Buffer<double> buffer;
  backend.run([&] { buffer = {backend, std::span(stored.values())}; });
  lp::Model model = stored.model();
  model.matrix = Dense(buffer.data(), 2, 3, Layout::column_major, Memory::device, stride);
  if (GetParam() == Target::cpu) {
    expect_refused<UsageError>("CPU context", model);
    return;
  }
  const Dense copy = std::get<Dense>(validate(model).model().matrix);
  ASSERT_EQ(copy.memory(), Memory::host);
  for (Index i = 0; i < 2; ++i) {
    for (Index j = 0; j < 3; ++j) EXPECT_EQ(copy(i, j), program(i, j));
  }
}

}  // namespace
}  // namespace pivotry::test
