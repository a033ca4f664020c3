#include "io/sparse/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <limits>
#include <vector>

#include "core/host_memory.hpp"
#include "core/parallel.hpp"
#include "io/text/text.hpp"

namespace pivotry::io {
namespace {

using Words = std::span<std::uint32_t>;

constexpr std::size_t kWordBytes = sizeof(std::uint32_t);
constexpr std::uint32_t kNone = 0xffffffff;

// An index that the list holds twice, or kNone. It allocates nothing, so that threads may call it,
// and may sort the list.
std::uint32_t find_repeat(Words list) {
  if (std::ranges::adjacent_find(list, std::greater_equal()) == list.end()) return kNone;
  constexpr std::size_t kMostSlots = std::size_t{1} << 14;
  const std::size_t slots = std::bit_ceil(8 * list.size());
  if (slots > kMostSlots) {
    std::ranges::sort(list);
    const auto repeat = std::ranges::adjacent_find(list);
    return repeat == list.end() ? kNone : *repeat;
  }
  std::array<std::uint32_t, kMostSlots> table;
  std::fill_n(table.begin(), slots, kNone);
  for (const std::uint32_t index : list) {
    std::size_t slot = (index * 0x9E3779B1U) * slots >> 32;
    for (; table[slot] != kNone; slot = (slot + 1) & (slots - 1)) {
      if (table[slot] == index) return index;
    }
    table[slot] = index;
  }
  return kNone;
}

// Turns a file's words into lists, a piece at a time. Only finding where records start is serial.
class RecordParser {
 public:
  RecordParser(const RecordLayout& layout, SparseMatrix& matrix)
      : layout_(layout), bound_(layout.bound.value_or(kLargestSparseExtent)), matrix_(matrix) {
    matrix_.layout = layout.layout;
    matrix_.offsets.push_back(0);
  }

  // Finds the whole records that `words` starts with, and returns the words that they take.
  std::size_t locate(Words words) {
    records_.clear();
    first_located_ = done_;
    const Index wanted = layout_.count.value_or(kLargestSparseExtent) - done_;
    Index entries = std::ssize(matrix_.indices);
    Words rest = words;
    while (!rest.empty() && std::ssize(records_) < wanted && length_of(rest) <= rest.size()) {
      const Words record = records_.emplace_back(rest.first(length_of(rest)));
      rest = rest.subspan(record.size());
      entries += record[0];
      for (const std::uint32_t bits : dense_part(record)) entries += std::popcount(bits);
      matrix_.offsets.push_back(entries);
    }
    matrix_.indices.resize(entries);
    return words.size() - rest.size();
  }

  // What expand() is to list, or has just listed.
  [[nodiscard]] SparsePiece located() const {
    const std::span<const Index> offsets = matrix_.offsets.span().last(records_.size() + 1);
    return {layout_.layout,
            first_located_,
            {std::ssize(records_), bound_, offsets.data(), matrix_.indices.data()}};
  }

  // Lists and examines the located records. Returns what is wrong with the first bad one, or else
  // as judge_rest() does.
  std::string expand(Words rest, std::size_t bytes, double to_come) {
    std::atomic<bool> is_sound = true;
    const Index* const offsets = located().lines.offsets;
    const Index entries = std::ssize(matrix_.indices) - offsets[0];
    core::for_each_part(std::ssize(records_), 256, entries, [&](core::Range part) {
      for (Index at = part.first; at < part.last; ++at) {
        list(records_[at], matrix_.indices.data() + offsets[at]);
        if (!examine(records_[at]).flaw.empty()) is_sound = false;
      }
    });
    for (const Words record : records_) {
      const Finding finding = is_sound ? Finding() : examine(record);
      if (!finding.flaw.empty()) return layout_.name_of(done_) + " " + describe(finding);
      ++done_;
    }
    return judge_rest(rest, bytes, to_come);
  }

  // What is wrong with `bytes` more after the records so far, when at most `to_come` follow them.
  [[nodiscard]] std::string judge_rest(Words rest, std::size_t bytes, double to_come) const {
    const bool has_all = done_ == layout_.count.value_or(kLargestSparseExtent);
    if (has_all && bytes == 0) return {};
    if (has_all && !layout_.count) return "there are more records than a matrix may have";
    if (has_all) {
      return fmt::format("more data follows the {} that {} promises",
                         count_of(done_, "record", "records"), layout_.count_source);
    }
    if (bytes == 0) {
      if (to_come > 0 || !layout_.count) return {};
      return fmt::format("truncated: {} promises {}, but the file ends before {}",
                         layout_.count_source, count_of(*layout_.count, "record", "records"),
                         layout_.name_of(done_));
    }
    if (!rest.empty() && rest[0] > bound_ - layout_.dense) {
      return fmt::format("{} claims {} entries, which is more than it could have",
                         layout_.name_of(done_), rest[0]);
    }
    const std::size_t needed = (rest.empty() ? 1 : length_of(rest)) * kWordBytes;
    if (static_cast<double>(needed - bytes) <= to_come) return {};
    return "truncated: the file ends inside " + layout_.name_of(done_);
  }

  [[nodiscard]] Index done() const { return done_; }

 private:
  // Threads may not allocate, so a flaw is only a pattern for describe() to fill in.
  struct Finding {
    std::string_view flaw = {};
    std::uint32_t index = 0;
  };

  [[nodiscard]] std::size_t length_of(Words record) const {
    return std::size_t{1} + record[0] + layout_.dense_words();
  }
  static Words sparse_part(Words record) { return record.subspan(1, record[0]); }
  static Words dense_part(Words record) { return record.subspan(std::size_t{1} + record[0]); }

  static void list(Words record, std::uint32_t* indices) {
    std::uint32_t first = 0;
    for (std::uint32_t bits : dense_part(record)) {
      for (; bits != 0; bits &= bits - 1) *indices++ = first + std::countr_zero(bits);
      first += 32;
    }
    std::ranges::copy(sparse_part(record), indices);
  }

  [[nodiscard]] Finding examine(Words record) const {
    std::uint32_t least = kNone;
    std::uint32_t largest = 0;
    for (const std::uint32_t index : sparse_part(record)) {
      least = std::min(least, index);
      largest = std::max(largest, index);
    }
    if (record[0] > 0 && largest >= bound_) {
      return {layout_.bound ? "lists {axis} {index}, but {source} gives {bound} {axis}s"
                            : "lists {axis} {index}, which no matrix has",
              largest};
    }
    if (least < layout_.dense)
      return {"lists {axis} {index}, which is one of the {dense} dense {axis}s", least};
    const Index used_bits = layout_.dense % 32;
    if (used_bits != 0 && record.back() >> used_bits != 0)
      return {"has a bit set beyond its {dense} dense {axis}s"};
    const std::uint32_t repeat = find_repeat(sparse_part(record));
    return {repeat == kNone ? "" : "lists {axis} {index} twice", repeat};
  }

  [[nodiscard]] std::string describe(Finding finding) const {
    return fmt::format(fmt::runtime(finding.flaw), fmt::arg("index", finding.index),
                       fmt::arg("axis", layout_.axis(/*of_records=*/false)),
                       fmt::arg("source", layout_.bound_source), fmt::arg("bound", bound_),
                       fmt::arg("dense", layout_.dense));
  }

  const RecordLayout& layout_;
  Index bound_;
  SparseMatrix& matrix_;
  Index done_ = 0;
  Index first_located_ = 0;
  std::vector<Words> records_;
};

}  // namespace

Trial try_records(Sample sample, const RecordLayout& layout) {
  std::vector<std::uint32_t> words(sample.words());
  for (std::size_t at = 0; at < words.size(); ++at) words[at] = sample.word(at);
  SparseMatrix discarded;
  RecordParser parser(layout, discarded);
  const std::size_t taken = parser.locate(words);
  std::string flaw =
      parser.expand(Words(words).subspan(taken), sample.bytes.size() - taken * kWordBytes,
                    sample.is_whole ? 0 : std::numeric_limits<double>::infinity());
  if (flaw.empty() && !sample.is_whole && parser.done() == 0) {
    flaw = layout.name_of(0) + " is too long to tell the format by";
  }
  return {parser.done(), flaw};
}

SparseMatrix read_records(InputStream& stream, const RecordLayout& layout,
                          const SparseVisitor& visitor) {
  // Enough for many threads to share, and still in the cache when they get to it.
  constexpr std::size_t kPieceWords = std::size_t{1} << 20;
  const std::size_t room = stream.room();
  const std::string what = "reading just the start of " + stream.name();
  SparseMatrix matrix;
  RecordParser parser(layout, matrix);
  PagedArray<std::uint32_t> piece;
  std::size_t kept_bytes = 0;  // Of a record that the last piece cut, moved to the front.

  for (bool has_ended = false; !has_ended;) {
    piece.resize(kept_bytes / kWordBytes + kPieceWords);
    const std::span<char> buffer(reinterpret_cast<char*>(piece.data()), piece.bytes());
    const std::size_t bytes = kept_bytes + stream.read(buffer.subspan(kept_bytes));
    has_ended = bytes < buffer.size();
    const Words words = piece.span().first(bytes / kWordBytes);

    const std::size_t taken = parser.locate(words);
    kept_bytes = bytes - taken * kWordBytes;
    core::require_memory(has_ended ? "reading " + stream.name() : what,
                         static_cast<double>(matrix.bytes() + kept_bytes), room);
    const double to_come = has_ended ? 0 : std::max(stream.most_bytes_left(), 1.0);
    const std::string flaw = parser.expand(words.subspan(taken), kept_bytes, to_come);
    if (!flaw.empty()) stream.fail(flaw);
    if (visitor.see) visitor.see(parser.located());
    if (!visitor.keeps_lines) {
      matrix.offsets.resize(1);
      matrix.indices.resize(0);
    }
    if (taken > 0) std::memmove(buffer.data(), words.data() + taken, kept_bytes);
  }
  return matrix;
}

}  // namespace pivotry::io
