#include "gf2/checkpoint/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "pivotry/error.hpp"

namespace pivotry::gf2 {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr Word kMagic = [] {
  std::array<char, sizeof(Word)> letters{};
  std::ranges::copy(kCheckpointMark, letters.begin());
  return std::bit_cast<Word>(letters);
}();
constexpr Word kVersion = 1;
constexpr Index kHeaderWords = 13;

Word number_of(Method method) {
  return method == Method::lanczos ? 1 : 2;
}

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

void require_whole(std::span<const std::byte> bytes) {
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

}  // namespace

Word fingerprint(const SparsePattern& pattern) {
  const core::Lines lines = core::Lines::of(pattern);
  const bool by_rows = pattern.layout == Layout::row_major;
  Word sum = 0;
#pragma omp parallel for schedule(dynamic, 4096) reduction(^ : sum) if (lines.entries() > 1 << 20)
  for (Index line = 0; line < lines.count; ++line) {
    for (const Word index : lines[line]) {
      sum ^= by_rows ? fingerprint_of_entry(line, index) : fingerprint_of_entry(index, line);
    }
  }
  return sum;
}

CheckpointWriter::CheckpointWriter(Method method, const Problem& problem, const History& history)
    : words_{kMagic, kVersion, number_of(method)} {
  for (const Index number : {problem.rows, problem.columns}) put(number);
  for (const Word word : {problem.fingerprint, problem.seed}) words_.push_back(word);
  for (const Index number :
       {problem.block_bits, history.runs, history.iterations, history.preconditioner_weight,
        history.kernel.count, history.kernel.samples}) {
    put(number);
  }
}

std::vector<Word> CheckpointWriter::finish() {
  words_.push_back(checksum(std::as_bytes(std::span(words_)), std::ssize(words_)));
  return std::move(words_);
}

CheckpointReader::CheckpointReader(std::span<const std::byte> bytes, Method method,
                                   const Problem& problem) {
  require_whole(bytes);
  rest_ = bytes.first(bytes.size() - sizeof(Word));
  const std::vector<Word> head = take(8);
  block_bits_ = static_cast<Index>(head[7]);
  const Method other = method == Method::lanczos ? Method::wiedemann : Method::lanczos;
  if (head[2] == number_of(other)) {
    throw InputError(fmt::format("the checkpoint is of the method {}, not {}", to_string(other),
                                 to_string(method)));
  }
  require_same(
      {static_cast<Index>(head[3]), static_cast<Index>(head[4]), head[5], head[6], block_bits_},
      problem);
  if (head[2] != number_of(method) || !is_block_width(block_bits_)) refuse_contents();

  constexpr Index kFar = Index{1} << 40;
  history_.runs = take_number(1 << 20);
  history_.iterations = take_number(kFar);
  history_.preconditioner_weight = take_number(kMostPreconditionerWeight);
  history_.kernel.count = take_number(kWordBits);
  history_.kernel.samples = take_number(kFar);
}

Index CheckpointReader::take_number(Index most) {
  const Word word = take(1).front();
  if (word > static_cast<Word>(most)) refuse_contents();
  return static_cast<Index>(word);
}

std::vector<Word> CheckpointReader::take(Index count) {
  if (count > std::ssize(rest_) / Index{sizeof(Word)}) refuse_contents();
  std::vector<Word> part(count);
  for (Index at = 0; at < count; ++at) part[at] = word_at(rest_, at);
  rest_ = rest_.subspan(count * sizeof(Word));
  return part;
}

void CheckpointReader::refuse_contents() {
  throw InputError("the checkpoint's header does not fit its contents");
}

void CheckpointReader::finish() const {
  if (!rest_.empty()) refuse_contents();
}

}  // namespace pivotry::gf2
