// The check of null vectors: plain loops over the caller's lists, which the solver does not use.
#include "gf2/check/check_nullspace.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "core/host_memory.hpp"
#include "core/parallel.hpp"
#include "core/pattern.hpp"
#include "core/staging.hpp"

namespace pivotry::gf2 {
namespace {

using Vectors = MatrixView<const Word>;

std::vector<Word> image_by_rows(const core::Lines& rows, Vectors x, Index word) {
  std::vector<Word> image(rows.count);
  core::for_each_part(rows.count, 1024, rows.entries(), [&](core::Range part) {
    for (Index row = part.first; row < part.last; ++row) {
      for (const std::uint32_t column : rows[row]) image[row] ^= x(column, word);
    }
  });
  return image;
}

std::vector<Word> image_by_columns(const core::Lines& columns, Vectors x, Index word) {
  // Each share of the columns has an image of its own, and together they stay below the indices.
  const Index parts = std::clamp<Index>(
      columns.entries() / std::max<Index>(8 * columns.bound, 1 << 16), 1, omp_get_max_threads());
  std::vector<std::vector<Word>> images(parts);
  for (std::vector<Word>& image : images) image.resize(columns.bound);
#pragma omp parallel for schedule(static, 1) if (parts > 1)
  for (Index part = 0; part < parts; ++part) {
    const core::Range share = columns.share(part, parts);
    for (Index column = share.first; column < share.last; ++column) {
      const Word bits = x(column, word);
      for (const std::uint32_t row : columns[column]) images[part][row] ^= bits;
    }
  }
  for (Index part = 1; part < parts; ++part) {
    for (Index row = 0; row < columns.bound; ++row) images[0][row] ^= images[part][row];
  }
  return std::move(images[0]);
}

// The rank of the block's rows, which is that of its vectors. It is at most `most`.
Index rank_of(Vectors x, Index most) {
  const Index words = x.columns();
  std::vector<std::vector<Word>> leading(words * kWordBits);
  std::vector<Word> rest(words);
  Index rank = 0;
  for (Index row = 0; row < x.rows() && rank < most; ++row) {
    for (Index word = 0; word < words; ++word) rest[word] = x(row, word);
    for (Index word = 0; word < words;) {
      if (rest[word] == 0) {
        ++word;
        continue;
      }
      std::vector<Word>& known = leading[word * kWordBits + std::countr_zero(rest[word])];
      if (known.empty()) {
        known = rest;
        ++rank;
      }
      for (Index at = word; at < words; ++at) rest[at] ^= known[at];
    }
  }
  return rank;
}

}  // namespace

NullspaceCheck check_blocks(Team& team, const SparsePattern& pattern, Vectors x) {
  core::require_host_memory("checking null vectors", 8 * static_cast<double>(pattern.rows));
  const core::Lines lines = core::Lines::of(pattern);
  NullspaceCheck result;
  for (Index word = 0; word < x.columns(); ++word) {
    Word present = 0;
    for (Index row = 0; row < x.rows(); ++row) present |= x(row, word);
    result.vectors += std::popcount(present);

    std::vector<Word> image = pattern.layout == Layout::row_major
                                  ? image_by_rows(lines, x, word)
                                  : image_by_columns(lines, x, word);
    team.sum(image);
    Word wrong = 0;
    for (const Word bits : image) wrong |= bits;
    if (wrong != 0 && result.wrong == 0) {
      const int first = std::countr_zero(wrong);
      result.wrong_vector = word * kWordBits + first;
      result.wrong_row =
          std::ranges::find_if(image, [&](Word bits) { return bit_of(&bits, first); }) -
          image.begin();
    }
    result.wrong += std::popcount(wrong);
  }
  result.rank = rank_of(x, result.vectors);
  result.passed = result.vectors > 0 && result.wrong == 0 && result.rank == result.vectors;
  return result;
}

NullspaceCheck check_nullspace(Context& context, const SparsePattern& pattern, Vectors vectors) {
  core::require_valid_shape(vectors, "the block of vectors");
  if (vectors.memory() != Memory::host) {
    throw UsageError("the vectors to check must be in host memory");
  }
  if (vectors.rows() != pattern.columns) {
    throw UsageError(fmt::format("the vectors have {} entries, but the matrix has {} columns",
                                 vectors.rows(), pattern.columns));
  }
  NullspaceCheck result;
  core::Backend::of(context).run([&] {
    core::require_valid(pattern);
    Solo team;
    result = check_blocks(team, pattern, vectors);
  });
  return result;
}

}  // namespace pivotry::gf2
