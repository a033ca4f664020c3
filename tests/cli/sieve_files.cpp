#include "cli/sieve_files.hpp"

#include <gtest/gtest.h>

namespace pivotry::test {
namespace {

template <class T>
std::vector<T> values_in(const std::string& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

Sets parse_records(const std::vector<std::uint32_t>& words, std::size_t at, std::uint32_t dense) {
  Sets sets;
  while (at < words.size()) {
    auto& set = sets.emplace_back();
    for (std::uint32_t left = words[at++]; left > 0; --left) set.push_back(words.at(at++));
    for (std::uint32_t row = 0; row < dense; ++row) {
      if ((words.at(at + row / 32) >> (row % 32) & 1) != 0) set.push_back(row);
    }
    at += (dense + 31) / 32;
  }
  return sets;
}

int rank_of(const Bits& rows) {
  Bits basis;
  for (std::uint64_t row : rows) {
    for (const std::uint64_t pivot : basis) row = std::min(row, row ^ pivot);
    if (row != 0) basis.push_back(row);
  }
  return static_cast<int>(basis.size());
}

}  // namespace

Sets parse_cado(const std::string& bytes) {
  return parse_records(values_in<std::uint32_t>(bytes), 0, 0);
}

Sets parse_msieve(const std::string& bytes) {
  const std::vector<std::uint32_t> words = values_in<std::uint32_t>(bytes);
  return parse_records(words, 3, words.at(1));
}

Bits parse_words(const std::string& bytes) {
  return values_in<std::uint64_t>(bytes);
}

std::vector<std::string> hard_cases(const Sets& sets) {
  constexpr std::uint32_t kIdeals = 5887;
  std::vector<std::string> matrices;
  for (const std::uint32_t copies : {16, 48, 80}) {
    Sets changed = sets;
    for (std::size_t set = 0; set < sets.size(); ++set) {
      for (const std::uint32_t ideal : sets[set]) {
        if (ideal >= 1000 && ideal < 1000 + copies) changed[set].push_back(ideal - 1000 + kIdeals);
      }
    }
    matrices.push_back(msieve_bytes(changed, kIdeals + copies));
  }
  matrices.push_back(msieve_bytes(sets, kIdeals + 300));
  return matrices;
}

Bits golden_words(std::size_t count) {
  Bits words(count);
  for (std::size_t at = 0; at < count; ++at) words[at] = (at + 1) * 0x9E3779B97F4A7C15;
  return words;
}

Bits sum_by_ideal(const Sets& sets, const Bits& x, std::size_t ideals) {
  const std::size_t width = x.size() / sets.size();
  Bits sums(ideals * width);
  for (std::size_t set = 0; set < sets.size(); ++set) {
    for (const std::uint32_t ideal : sets[set]) {
      for (std::size_t word = 0; word < width; ++word) {
        sums.at(ideal * width + word) ^= x[set * width + word];
      }
    }
  }
  return sums;
}

void expect_dependencies(const Sets& sets, const std::string& bytes, int count) {
  ASSERT_EQ(bytes.size(), 8 * sets.size());
  const Bits words = parse_words(bytes);
  std::size_t ideals = 0;
  for (const auto& set : sets) {
    for (const std::size_t ideal : set) ideals = std::max(ideals, ideal + 1);
  }
  EXPECT_TRUE(sum_by_ideal(sets, words, ideals) == Bits(ideals));
  EXPECT_EQ(rank_of(words), count);
  EXPECT_TRUE(count == 64 || std::ranges::max(words) >> count == 0);
}

}  // namespace pivotry::test
