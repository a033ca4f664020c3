#include "gf2/checkpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "pivotry/error.hpp"

namespace pivotry::gf2 {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr Word kMagic = 0x32464754'4f564950;  // "PIVOTGF2"
constexpr Word kVersion = 1;
constexpr Word kLanczos = 1;

struct Header {
  Word magic = kMagic;
  Word version = kVersion;
  Word method = kLanczos;
  Problem problem;
  Index runs = 0;
  Index earlier_iterations = 0;
  Index mixing = 0;
  Index count = 0;
  Index samples = 0;
  Index iterations = 0;
  Index dimension = 0;
};
constexpr Index kHeaderWords = 15;
static_assert(sizeof(Header) == kHeaderWords * sizeof(Word));

Word word_at(std::span<const std::byte> bytes, Index at) {
  Word word = 0;
  std::memcpy(&word, bytes.data() + at * sizeof(Word), sizeof(Word));
  return word;
}

Word checksum(std::span<const std::byte> bytes, Index words) {
  Word sum = 0;
  for (Index at = 0; at < words; ++at) sum = scramble(sum ^ word_at(bytes, at)) + 1;
  return sum;
}

Header read_header(std::span<const std::byte> bytes) {
  const Index words = std::ssize(bytes) / Index{sizeof(Word)};
  if (words < 2 || word_at(bytes, 0) != kMagic) {
    throw InputError("this is not a checkpoint of a null space");
  }
  if (word_at(bytes, 1) != kVersion) {
    throw InputError(fmt::format("the checkpoint has version {}, and this release reads version {}",
                                 word_at(bytes, 1), kVersion));
  }
  if (words <= kHeaderWords || bytes.size() % sizeof(Word) != 0 ||
      checksum(bytes, words - 1) != word_at(bytes, words - 1)) {
    throw InputError("the checkpoint is damaged or cut short: its checksum does not match");
  }
  Header header;
  std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof(Header));
  return header;
}

void require_same(const Problem& saved, const Problem& asked) {
  if (saved.rows != asked.rows || saved.columns != asked.columns) {
    throw InputError(fmt::format("the checkpoint is of another matrix: {} by {}, not {} by {}",
                                 saved.rows, saved.columns, asked.rows, asked.columns));
  }
  if (saved.fingerprint != asked.fingerprint) {
    throw InputError("the checkpoint is of another matrix of the same shape");
  }
  if (saved.seed != asked.seed) {
    throw InputError(fmt::format("the checkpoint has the seed {}, not {}", saved.seed, asked.seed));
  }
  if (asked.block_bits != 0 && saved.block_bits != asked.block_bits) {
    throw InputError(fmt::format("the checkpoint has blocks of {} bits, not {}", saved.block_bits,
                                 asked.block_bits));
  }
}

bool is_possible(const Header& header) {
  const auto within = [](Index value, Index most) { return value >= 0 && value <= most; };
  constexpr Index kFar = Index{1} << 40;
  return header.method == kLanczos && is_block_width(header.problem.block_bits) &&
         within(header.runs, 1 << 20) && within(header.earlier_iterations, kFar) &&
         within(header.mixing, kMostMixing) && within(header.count, kWordBits) &&
         within(header.samples, kFar) && within(header.dimension, header.problem.columns) &&
         within(header.iterations, header.dimension);
}

}  // namespace

Word fingerprint(const SparsePattern& pattern) {
  const core::Lines lines = core::Lines::of(pattern);
  const int line_shift = pattern.layout == Layout::row_major ? 32 : 0;
  Word sum = 0;
#pragma omp parallel for schedule(dynamic, 4096) reduction(^ : sum) if (lines.entries() > 1 << 20)
  for (Index line = 0; line < lines.count; ++line) {
    for (const Word index : lines[line]) {
      sum ^= scramble((static_cast<Word>(line) << line_shift | index << (32 - line_shift)) + 1);
    }
  }
  return sum;
}

std::vector<Word> encode(const Problem& problem, const History& history, const LanczosState& run) {
  const Header header{.problem = problem,
                      .runs = history.runs,
                      .earlier_iterations = history.iterations,
                      .mixing = history.mixing,
                      .count = history.harvest.count,
                      .samples = history.harvest.samples,
                      .iterations = run.tally.iterations,
                      .dimension = run.tally.dimension};
  std::vector<Word> words(kHeaderWords);
  words.reserve(kHeaderWords + problem.columns + 2 * run.v.size() + 1);
  std::memcpy(words.data(), &header, sizeof(Header));
  for (const std::vector<Word>* part : {&history.harvest.vectors, &run.v, &run.p}) {
    words.insert(words.end(), part->begin(), part->end());
  }
  words.push_back(checksum(std::as_bytes(std::span(words)), std::ssize(words)));
  return words;
}

Checkpoint decode(std::span<const std::byte> bytes, const Problem& problem) {
  const Header header = read_header(bytes);
  require_same(header.problem, problem);
  const Index bits = header.problem.block_bits;
  const auto block_words = [&] { return (problem.columns + bits) * (bits / kWordBits); };
  if (!is_possible(header) ||
      bytes.size() != (kHeaderWords + problem.columns + 2 * block_words() + 1) * sizeof(Word)) {
    throw InputError("the checkpoint's header does not fit its contents");
  }

  Index next = kHeaderWords;
  const auto take = [&](Index count) {
    std::vector<Word> part(count);
    for (Word& word : part) word = word_at(bytes, next++);
    return part;
  };
  return {bits,
          {header.runs,
           header.earlier_iterations,
           header.mixing,
           {take(problem.columns), header.count, header.samples}},
          {{header.iterations, header.dimension}, take(block_words()), take(block_words())}};
}

}  // namespace pivotry::gf2
