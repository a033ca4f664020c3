// Decimal text to exact integers, and back.
#include <cstdlib>
#include <random>

#include "graphs.hpp"
#include "io/text/number.hpp"

namespace pivotry::test {
namespace {

using I32 = std::vector<std::int32_t>;
using I64 = std::vector<std::int64_t>;

class WeightTypes : public GraphTest {
 protected:
  template <class T>
  void expect_read(const Labels& texts, const std::vector<T>& values, int places,
                   std::optional<WeightType> type = {}) const {
    std::string file;
    for (const std::string& text : texts) file += "a b " + text + "\n";
    SCOPED_TRACE(file);
    const Weights weights = read_graph(file, {type}).weights;
    ASSERT_TRUE(std::holds_alternative<std::vector<T>>(weights.values));
    EXPECT_EQ(std::get<std::vector<T>>(weights.values), values);
    EXPECT_EQ(weights.places, places);
  }
};

TEST_F(WeightTypes, AreScaledFromTheDigitsAsWritten) {
  expect_read({"3", "inf", ".25", "-0.1", "+1D1", "−2.500"},
              I32{300, kNoPath<std::int32_t>, 25, -10, 1000, -250}, 2);
  expect_read({"1.000000000000000000e+00", "0e999", "-0.0"}, I32{1, 0, 0}, 0);
  expect_read({"0", "1e-30", "25e-31"}, I32{0, 10, 25}, 31);
  expect_read({"0.123456789012345678"}, I64{123456789012345678}, 18);
}

TEST_F(WeightTypes, WidenOnlyWhenTheyMust) {
  expect_read({"2147483645", "-2147483645"}, I32{2147483645, -2147483645}, 0);
  expect_read({"inf", "2147483647"}, I64{kNoPath<std::int64_t>, 2147483647}, 0);
  expect_read({"1", "1e-10"}, I64{10000000000, 1}, 10);
  expect_read({"0.1", "1e18"}, std::vector{0.1, 1e18}, 0);
  expect_read({"1", "9223372036854775807"}, std::vector{1.0, 0x1p63}, 0);
  expect_read({"0.3", "0.12345678901234567890123"}, std::vector{0.3, 0.12345678901234567890123}, 0);
}

TEST_F(WeightTypes, KeepAForcedType) {
  expect_read({"0.1", "2"}, I64{1, 20}, 1, WeightType::i64);
  expect_read({"0.1", "2"}, std::vector{0.1F, 2.0F}, 0, WeightType::f32);
  expect_read({"0.1", "2"}, std::vector{0.1, 2.0}, 0, WeightType::f64);
  expect_refused({{"a b 3000000\nb c 0.001\n",
                   ":2: '0.001' takes the weights, scaled to whole "
                   "numbers, outside the range of --dtype i32"}},
                 {WeightType::i32});
  expect_refused({{"a b 1e19\n", "--dtype i64"}}, {WeightType::i64});
  expect_refused({{"a b 1e39\n", "single precision"}}, {WeightType::f32});
  expect_refused({{"a b 1e-400\n", "double precision"}});
}

TEST(Decimal, RefusesWhatIsNotAPlainNumber) {
  for (const char* text :
       {"", "-", ".", "e5", "1e", "1.2.3", "--1", "1e+-2", "0x10", "1 ", "inf"}) {
    EXPECT_FALSE(io::parse_decimal(text)) << text;
  }
}

TEST(Decimal, PrintsEveryDigit) {
  const auto text_of = [](Int128 units, int places) {
    std::string text = "10";
    io::append_decimal(text, units, places);
    return text.substr(2);
  };
  EXPECT_EQ(text_of(0, 3), "0");
  EXPECT_EQ(text_of(-5, 3), "-0.005");
  EXPECT_EQ(text_of(120000, 3), "120");
  EXPECT_EQ(text_of(100, 0), "100");
  EXPECT_EQ(text_of(Int128{1} << 70, 2), "11805916207174113034.24");
}

TEST(Decimal, RoundsAsTheCLibraryDoes) {
  std::mt19937_64 engine(1);
  for (int trial = 0; trial < 20000; ++trial) {
    const auto bits = static_cast<std::int64_t>(engine());
    const std::int64_t units = bits >> (engine() % 60);
    const auto places = static_cast<int>(engine() % 28);
    std::string text;
    io::append_decimal(text, units, places);
    ASSERT_EQ(round_decimal<double>(units, places), std::strtod(text.c_str(), nullptr)) << text;
    ASSERT_EQ(round_decimal<float>(units, places), std::strtof(text.c_str(), nullptr)) << text;
    const io::Decimal parsed = io::parse_decimal(text).value_or(io::Decimal{-1, places});
    ASSERT_EQ(io::scale_up(parsed.units, places - parsed.places), units) << text;
  }
}

TEST_F(WeightTypes, DistancesFromElsewhereAreForgivenRoundingAndNothingElse) {
  const auto units_of = [&](const std::string& distance, int places,
                            std::optional<WeightType> type = {}) {
    const Graph graph{{"a", "b"}, {I32{}, places}};
    const Weights read =
        io::read_distances(saved("0 " + distance + "\ninf 0\n"), graph, type).weights;
    return read.type() == WeightType::i32 && read.places == places ? std::get<I32>(read.values)
                                                                   : I32{};
  };
  const auto exact = [](std::int32_t units) { return I32{0, units, kNoPath<std::int32_t>, 0}; };
  EXPECT_EQ(units_of("0.30000000000000004", 1, WeightType::f64), exact(3));
  EXPECT_EQ(units_of("0.3", 3), exact(300));
  EXPECT_EQ(units_of("0.30000000000000004", 1), exact(3));
  EXPECT_EQ(units_of("16777215", 0, WeightType::f32), exact(16777215));
  EXPECT_EQ(units_of("0.3000001", 1, WeightType::f64), I32{});
  EXPECT_EQ(units_of("30.4", 0), I32{});
  // A float cannot tell this from its neighbours in the third place.
  EXPECT_EQ(units_of("42064.495", 3, WeightType::f32), I32{});
}

}  // namespace
}  // namespace pivotry::test
