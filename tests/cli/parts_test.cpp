// The command's parsers and formatters, at edges that are slow to reach through the program.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "pivotry/error.hpp"
#include "shell/json.hpp"
#include "shell/options.hpp"
#include "shell/progress_bar.hpp"
#include "shell/text.hpp"

namespace pivotry::cli {
namespace {

using namespace std::complex_literals;

template <class Parser>
void expect_rejected(Parser parse, std::initializer_list<const char*> texts) {
  for (const char* text : texts) EXPECT_THROW(parse(text), UsageError) << text;
}

TEST(Options, Sizes) {
  EXPECT_EQ(parse_size("4096"), 4096U);
  EXPECT_EQ(parse_size("512M"), 512U << 20);
  EXPECT_EQ(parse_size("1.5gib"), 3U << 29);
  EXPECT_EQ(parse_size("2.00 KiB"), 2048U);  // As messages print it.
  EXPECT_EQ(parse_size("2kB"), 2000U);
  EXPECT_EQ(parse_size("1T"), std::size_t{1} << 40);
  expect_rejected(parse_size, {"", "0", "0.5", "-1G", "G", "1X", "1GG", "1.2.3", "1 5", "1e3",
                               "inf", "99999999T"});
}

TEST(Options, Devices) {
  EXPECT_EQ(parse_device("auto"), std::nullopt);
  EXPECT_EQ(parse_device("cpu"), Device::cpu());
  EXPECT_EQ(parse_device("cuda"), Device::cuda(0));
  EXPECT_EQ(parse_device("cuda:12"), Device::cuda(12));
  expect_rejected(parse_device, {"", "cuda:", "cuda:-1", "cuda:1x", "cuda1", "cuda:99999999999"});
}

TEST(Options, Counts) {
  EXPECT_EQ(parse_threads("1024"), 1024);
  EXPECT_EQ(parse_seed("18446744073709551615"), ~std::uint64_t{0});
  expect_rejected(parse_threads, {"", "0", "-2", "1.5", "1025"});
  expect_rejected(parse_seed, {"", "-1", "18446744073709551616"});
}

TEST(Options, NumPyCountsBytesWhereWeCountBits) {
  EXPECT_EQ(parse_dtype("f8"), io::Dtype::f64);
  EXPECT_EQ(parse_dtype("c8"), io::Dtype::c64);
  EXPECT_EQ(parse_dtype("c16"), io::Dtype::c128);
  expect_rejected(parse_dtype, {"", "f16", "int64"});
}

TEST(Text, ComplexEntriesLineUpAtTheirImaginaryParts) {
  const io::Matrix<std::complex<double>> column{
      .rows = 2, .columns = 1, .entries = {-10.5 + 2i, {-0.0, -1.0 / 3}}};
  EXPECT_EQ(format_matrix(column), "  -10.5+2i\n      0-0.333333i\n");
}

TEST(Text, ExponentsDoNotWidenAColumnOfWholeNumbers) {
  const io::Matrix<float> column{.rows = 2, .columns = 1, .entries = {-596750, 2.5e6}};
  EXPECT_EQ(format_matrix(column), "  -596750\n  2.5e+06\n");
}

TEST(Text, ExactValuesHaveTheDigitsOfTheirType) {
  EXPECT_EQ(format_exactly(0.1F), "0.1");
  EXPECT_EQ(format_exactly(0.1 + 0.2), "0.30000000000000004");
  EXPECT_EQ(format_exactly(-8.0 - 6i), "-8-6i");
}

TEST(Text, PowersOfTen) {
  constexpr double kLn10 = std::numbers::ln10;
  EXPECT_EQ(format_from_log(-1, std::log(2.5) - 450 * kLn10, 10), "-2.5e-450");
  EXPECT_EQ(format_from_log(0.6 - 0.8i, 5000 * kLn10, 10), "(0.6-0.8i)e+5000");
  EXPECT_EQ(format_from_log(1, std::log(9.999996) + 400 * kLn10, 6), "1e+401");
  EXPECT_EQ(format_from_log(1, std::log(9.999994) + 400 * kLn10, 6), "9.99999e+400");
}

TEST(Json, LongListsAreWrittenLikeAnyOther) {
  const json::Object object = {
      {"whole", json::numbers<std::int64_t>({0, 65536})},
      {"real", json::numbers<double>({0.1, -1e300, std::log(0.0)})},
      {"complex", json::numbers<std::complex<double>>({0.6 - 0.8i, {std::nan(""), 1}})},
      {"none", json::numbers<double>({})},
      {"mixed", json::List{1.0, "\"", nullptr, json::Object{{"flag", true}}}}};
  EXPECT_EQ(json::to_text(object),
            R"({"whole":[0,65536],"real":[0.1,-1e+300,null],"complex":[[0.6,-0.8],[null,1.0]],)"
            R"("none":[],"mixed":[1.0,"\"",null,{"flag":true}]})");
}

TEST(Json, LabelsAreExactAndCannotSteerATerminal) {
  EXPECT_EQ(json::to_text({{"z", "Z\u00fcrich\t"}, {"a", "Z\xFCrich"}}),
            "{\"z\":\"Z\u00fcrich\\t\",\"a\":\"Z\\\\xfcrich\"}");
  EXPECT_EQ(json::to_text({{"a", "\x7F\u009B"}}), R"({"a":"\u007f\u009b"})");
}

TEST(ProgressLine, ExtrapolatesTheTimeLeft) {
  EXPECT_EQ(progress_line("solving", 0, 5, 80), "solving [--------------------]   0%");
  EXPECT_EQ(progress_line("solving", 0.25, 30, 80),
            "solving [#####---------------]  25%  1 min 30 s left");
  EXPECT_EQ(progress_line("solving", 0.5, 7500, 80),
            "solving [##########----------]  50%  2 h 5 min left");
  EXPECT_EQ(progress_line("solving", 1.5, 9, 80), "solving [####################] 100%  0 s left");
}

TEST(ProgressBar, GivesALogALineAMinute) {
  for (const bool quiet : {false, true}) {
    testing::internal::CaptureStderr();
    ProgressBar bar("solving", quiet);
    const auto start = ProgressBar::Clock::now();
    for (int step = 0; step < 4; ++step) {
      bar.update(step / 4.0, start + std::chrono::seconds(45 * step));
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(),
              quiet ? "" : "solving [##########----------]  50%  1 min 30 s left\n");
  }
}

TEST(ProgressLine, NeverFillsTheTerminalsLastColumn) {
  EXPECT_EQ(progress_line("solving", 0.25, 30, 12), "solving [##");
}

}  // namespace
}  // namespace pivotry::cli
