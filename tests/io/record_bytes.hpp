// msieve's and CADO-NFS's matrices built from the formats' descriptions, apart from our readers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace pivotry::test {

/// The ideals of each set.
using Sets = std::vector<std::vector<std::uint32_t>>;

template <class T>
std::string raw_bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string u32s(const std::vector<std::uint32_t>& values) {
  return raw_bytes(values);
}

inline std::string cado_bytes(const Sets& sets, std::uint32_t dense = 0) {
  std::vector<std::uint32_t> words;
  for (const auto& set : sets) {
    const std::size_t start = words.size();
    words.push_back(0);
    std::vector<std::uint32_t> bits((dense + 31) / 32);
    for (const std::uint32_t ideal : set) {
      if (ideal < dense) {
        bits[ideal / 32] |= 1U << (ideal % 32);
      } else {
        words.push_back(ideal);
        ++words[start];
      }
    }
    words.insert(words.end(), bits.begin(), bits.end());
  }
  return u32s(words);
}

inline std::string msieve_bytes(const Sets& sets, std::uint32_t ideals, std::uint32_t dense = 0) {
  return u32s({ideals, dense, static_cast<std::uint32_t>(sets.size())}) + cado_bytes(sets, dense);
}

/// Up to `weight` ascending ideals a set, mostly small ones. Every ideal is in some set.
inline Sets random_sets(std::uint32_t count, std::uint32_t ideals, int weight) {
  std::mt19937 random(count);
  Sets sets(count);
  for (std::uint32_t at = 0; at < count; ++at) {
    auto& set = sets[at];
    set = {at % ideals};
    for (int draw = 1; draw < weight; ++draw) {
      set.push_back(static_cast<std::uint32_t>(random() % ideals) >> (draw % 8));
    }
    std::ranges::sort(set);
    set.erase(std::ranges::unique(set).begin(), set.end());
  }
  return sets;
}

}  // namespace pivotry::test
