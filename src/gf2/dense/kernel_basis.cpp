#include "gf2/dense/kernel_basis.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/parallel.hpp"
#include "gf2/dense/echelon.hpp"

namespace pivotry::gf2 {
namespace {

// sum += block·factor, by a table for each byte of a row. The factor has a word for each bit.
void add_product(std::span<Word> sum, std::span<const Word> block, std::span<const Word> factor) {
  const Index bytes = std::ssize(factor) / 8;
  std::vector<std::array<Word, 256>> tables(bytes);
  for (Index byte = 0; byte < bytes; ++byte) {
    for (unsigned bits = 1; bits < 256; ++bits) {
      tables[byte][bits] =
          tables[byte][bits & (bits - 1)] ^ factor[8 * byte + std::countr_zero(bits)];
    }
  }
  core::for_each_part(std::ssize(sum), 4096, std::ssize(block), [&](core::Range part) {
    for (Index row = part.first; row < part.last; ++row) {
      for (Index byte = 0; byte < bytes; ++byte) {
        sum[row] ^= tables[byte][block[row * bytes / 8 + byte / 8] >> byte % 8 * 8 & 0xff];
      }
    }
  });
}

void insert_rows(Echelon& echelon, std::span<const Word> block, Index words) {
  for (Index at = 0; at < std::ssize(block) && echelon.rank() < words * kWordBits; at += words) {
    echelon.insert(block.subspan(at, words));
  }
}

}  // namespace

void KernelBasis::add_samples(std::span<const Word> block, Index size) {
  Echelon echelon(2);
  for (Index at = 0; at < std::ssize(block) && echelon.rank() < count + size; ++at) {
    echelon.insert(std::array{vectors[at], block[at]});
  }
  std::array<Word, kWordBits> places{};
  for (Index sample = 0; sample < size && count < kWordBits; ++sample) {
    if (echelon.is_pivot(kWordBits + sample)) places[sample] = Word{1} << count++;
  }
  add_product(vectors, block, places);
  samples += size;
  least_dimension = std::max(least_dimension, echelon.rank());
}

// A combination c with images·c = 0 is a sample. The samples are independent if their weights·c
// are, which holds for the c that start from the pivots that the weights add to the images'.
void KernelBasis::add_final_block(const FinalBlock& final_block) {
  const Index bits = final_block.words * kWordBits;
  Echelon images(final_block.words);
  insert_rows(images, final_block.images, final_block.words);
  Echelon both = images;
  insert_rows(both, final_block.weights, final_block.words);

  for (Index next = 0; next < bits && !is_settled();) {
    std::vector<Word> combinations(bits);
    Index size = 0;
    for (; next < bits && size < kWordBits; ++next) {
      if (both.is_pivot(next) && !images.is_pivot(next)) combinations[next] = Word{1} << size++;
    }
    images.complete(combinations);
    std::vector<Word> block(vectors.size());
    add_product(block, final_block.candidates, combinations);
    add_samples(block, size);
  }
}

void KernelBasis::add_eliminated(Team& team, const core::Lines& rows, const RandomWords& random) {
  const Index words = core::divide_up(rows.bound, kWordBits);
  Echelon echelon(words);
  constexpr Index kRowsAtOnce = 1024;
  std::vector<Word> bits;
  for (Index first = 0; first < rows.count && echelon.rank() < rows.bound; first += kRowsAtOnce) {
    const Index size = std::min(kRowsAtOnce, rows.count - first);
    bits.assign(size * words, 0);
    for (Index row = 0; row < size; ++row) {
      for (const std::uint32_t at : rows[first + row]) {
        bits[row * words + at / kWordBits] ^= Word{1} << at % kWordBits;
      }
    }
    team.sum(bits);
    insert_rows(echelon, bits, words);
  }

  least_dimension = rows.bound - echelon.rank();
  is_dimension_exact = true;
  std::vector<Word> block(rows.bound);
  for (Index drawn = 0; !is_settled();) {
    for (Word& word : block) word = random[drawn++];
    echelon.complete(block);
    add_samples(block, kWordBits);
  }
}

}  // namespace pivotry::gf2
