// Batches with items that have no answer, and files that are no batch.
#include "cli/batches.hpp"

namespace pivotry::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const Rows kGood = scaled_identity(2, 2);
const Rows kGoodInverse = scaled_identity(2, 0.5);
const Rows kZero = scaled_identity(2, 0);
const Rows kInfinite = {{1, std::numeric_limits<double>::infinity()}, {0, 1}};
const Rows kTiny = scaled_identity(2, 1e-310);

using BatchFailure = CommandTest;
using BatchFailureOn = CommandOnTarget;
PIVOTRY_TEST_ON(BatchFailureOn, Target::cpu, Target::cuda);

TEST_P(BatchFailureOn, TheGravestItemSetsTheExitCodeAndEveryItemIsWritten) {
  write_batch(path("a.npy"), {kZero, kInfinite, kGood, kTiny, kInfinite});
  const ParsedJson json = run_json({"inv", "a.npy", "-o", "x.npy"}, 3, "error");
  expect_flagged(json, {{"singular", {0}}, {"not_finite", {1, 4}}, {"out_of_range", {3}}});
  EXPECT_EQ(json.text("/message"),
            "a.npy: item 3 has an answer outside the range of f64; "
            "item 1 holds a NaN or an infinity, like 1 more; "
            "item 0 is singular to the precision of f64");
  EXPECT_FALSE(json.flag("/check/passed"));
  const Rows none = all_nan(2, 2);
  expect_batch(path("x.npy"), {none, none, kGoodInverse, none, none});
}

TEST_P(BatchFailureOn, ANanInEitherInputSpoilsOnlyItsItem) {
  write_batch(path("a.npy"), {kGood, kInfinite, kGood});
  write("b.npy", npy_of({3, 2}, {kNan, 1, 1, 1, 2, 4}));
  for (const std::string option : {"--quiet", "--no-check"}) {
    SCOPED_TRACE(option);
    expect_flagged(run_json({"solve", "a.npy", "b.npy", "-o", "x.npy", option}, 2, "error"),
                   {{"not_finite", {0, 1}}});
    expect_batch(path("x.npy"), {all_nan(2, 1), all_nan(2, 1), {{1}, {2}}});
  }
}

TEST_F(BatchFailure, ADeterminantIsOutOfRangeOnlyForAFile) {
  write_batch(path("a.npy"), {{{1e30, 0}, {0, -1e30}}, kGood}, io::Dtype::f32);
  const ParsedJson json = run_json({"det", "a.npy"});
  expect_flagged(json, {});
  EXPECT_EQ(json.number("/phase/0/0"), -1);
  EXPECT_NEAR(json.number("/log_abs_det/0"), 60 * std::log(10), 1e-5);

  const Outcome outcome = run({"det", "a.npy", "-o", "d.npy"});
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("item 0  -1e+60\n"), HasSubstr("out of range  item 0\n"),
                    HasSubstr("output        d.npy\n")));
  expect_values(path("d.npy"), {kNan, 4});
}

TEST_F(BatchFailure, ShapesThatDoNotFitAreNamed) {
  write_batch(path("a.npy"), {kGood, kGood, kGood});
  write("one.npy", kGood, io::Dtype::f64);
  write("oblong.npy", npy_of({3, 1, 2}, std::vector<double>(6)));
  write("deep.npy", npy_of({1, 1, 1, 1}, {1}));
  write("vector.npy", npy_of({2}, {1, 1}));
  write("b.csv", "1,2\n3,4\n5,6\n");
  const std::vector<std::pair<Words, Words>> calls = {
      {{"inv", "oblong.npy"}, {"oblong.npy", "1 by 2", "square"}},
      {{"det", "deep.npy"}, {"deep.npy", "4-D"}},
      {{"solve", "a.npy", "oblong.npy"}, {"oblong.npy", "(3, 1, 2)", "a.npy", "(3, 2, k)"}},
      {{"solve", "a.npy", "one.npy"}, {"one.npy", "shape (2, 2)", "or (3, 2)"}},
      {{"solve", "a.npy", "vector.npy"}, {"vector.npy", "1-D"}},
      {{"solve", "a.npy", "b.csv"}, {"b.csv", "not a .npy"}},
      {{"solve", "one.npy", "a.npy"}, {"a.npy", "3-D"}},
      {{"check", "inv", "a.npy", "a.npy"}, {"a.npy", "3-D"}},
      {{"paths", "a.npy"}, {"a.npy", "(3, 2, 2)", "square matrix"}}};
  for (const auto& [call, causes] : calls) expect_error(call, 2, causes);
}

TEST_F(BatchFailure, AnOutputOfAnotherFormatIsRefusedBeforeTheWork) {
  write_batch(path("a.npy"), {kGood});
  for (const Words& call :
       {Words{"inv", "a.npy", "-o", "x.csv"}, Words{"det", "a.npy", "-o", "d.txt"},
        Words{"solve", "a.npy", "missing.npy", "-o", "x.mtx.gz"}}) {
    expect_error(call, 2, {call.back(), ".npy"});
    EXPECT_TRUE(run_json(call, 2, "error").is_null("/device"));
  }
  const Outcome outcome = run({"inv", "a.npy", "-o", "-"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("cannot write a batch to standard output"));
}

TEST_F(BatchFailure, TheMemoryLimitCoversTheItemsAndTheirFindings) {
  write_batch(path("a.npy"), Items(1024, kGood));  // 32 KiB.
  expect_error({"inv", "a.npy", "--memory-limit", "31K"}, 3, {"a.npy", "32.00 KiB"});
  expect_error({"inv", "a.npy", "--memory-limit", "33K"}, 3, {"a batch of 1024"});
  EXPECT_EQ(run({"inv", "a.npy", "--memory-limit", "8M"}).exit_code, 0);

  write("endless.npy", npy_of({Index{1} << 62, 0, 0}, {}));
  for (const std::string command : {"inv", "det"}) {
    expect_error({command, "endless.npy"}, 3, {"not enough memory"});
  }
}

TEST_F(BatchFailure, AnInterruptCancelsABatchBetweenSlices) {
  expect_cancellable_inverse(700, [&](Index order) {
    // As bytes, so that seconds of work take a small file.
    constexpr Index kCount = 40;
    std::string item(order * order, '\1');
    for (Index i = 0; i < order; ++i) item[i * order + i] = '\2';
    std::string file = io::format_npy_header(
        {"u1", /*is_byte_swapped=*/false, Layout::row_major, {kCount, order, order}});
    for (Index done = 0; done < kCount; ++done) file += item;
    write("a.npy", file);
    return Words{"inv", "a.npy", "--dtype", "c128"};
  });
}

}  // namespace
}  // namespace pivotry::test
