// The tests' own reading of sieve matrices, and their own arithmetic over GF(2).
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/record_bytes.hpp"

namespace pivotry::test {

using Bits = std::vector<std::uint64_t>;

[[nodiscard]] Sets parse_cado(const std::string& bytes);
[[nodiscard]] Sets parse_msieve(const std::string& bytes);
[[nodiscard]] Bits parse_words(const std::string& bytes);

/// The sets of cado_c60 as msieve's files, with 16, 48 and 80 ideals twice, and with 300 that are
/// empty. The kernel is the same in all. Equal rows cancel in AᵀA, whose kernel is then larger.
[[nodiscard]] std::vector<std::string> hard_cases(const Sets& sets);

/// Word j is (j + 1) times the golden ratio's 64 bits.
[[nodiscard]] Bits golden_words(std::size_t count);

/// For each ideal, the sum of the rows of `x` of the sets that hold it.
[[nodiscard]] Bits sum_by_ideal(const Sets& sets, const Bits& x, std::size_t ideals);

/// Expects `bytes` to be a word for each set, whose low `count` bits are independent dependencies.
void expect_dependencies(const Sets& sets, const std::string& bytes, int count = 64);

}  // namespace pivotry::test
