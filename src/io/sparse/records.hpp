// The records that msieve's and CADO-NFS's matrices are both made of, in 32-bit words: a count,
// that many indices, and for msieve the bits of the dense rows.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "io/sparse/visitor.hpp"
#include "io/stream/input_stream.hpp"

namespace pivotry::io {

static_assert(std::endian::native == std::endian::little, "the files' words are used as they are");

struct RecordLayout {
  /// Whether a record is a row or a column.
  Layout layout = Layout::row_major;
  /// How many records there are, if that is known, and who says so: "the header".
  std::optional<Index> count = {};
  std::string count_source = {};
  /// Likewise, what every index is below.
  std::optional<Index> bound = {};
  std::string bound_source = {};
  /// The indices below this are given as bits.
  Index dense = 0;

  [[nodiscard]] Index dense_words() const { return (dense + 31) / 32; }
  [[nodiscard]] std::string_view axis(bool of_records) const {
    return (layout == Layout::row_major) == of_records ? "row" : "column";
  }
  /// "record 8 (row 7)": records count from 1, and rows and columns from 0 as in the files.
  [[nodiscard]] std::string name_of(Index record) const {
    return fmt::format("record {} ({} {})", record + 1, axis(/*of_records=*/true), record);
  }
};

/// The start of a file, from which its format is told.
struct Sample {
  std::string_view bytes;
  bool is_whole = false;

  [[nodiscard]] std::size_t words() const { return bytes.size() / sizeof(std::uint32_t); }
  [[nodiscard]] std::uint32_t word(std::size_t at) const {
    std::uint32_t value = 0;
    std::memcpy(&value, bytes.data() + at * sizeof(value), sizeof(value));
    return value;
  }
};

/// How a sample reads in one format: its sound records, and what is wrong after them.
struct Trial {
  Index records = 0;
  std::string flaw = {};

  [[nodiscard]] bool fits() const { return flaw.empty(); }
};

[[nodiscard]] Trial try_records(Sample sample, const RecordLayout& layout);

/// Reads to the end of the stream, on OpenMP's threads, with dense bits turned into indices. Memory
/// is taken only as data arrives. Sets the matrix's lists and its layout, but not its shape.
[[nodiscard]] SparseMatrix read_records(InputStream& stream, const RecordLayout& layout,
                                        const SparseVisitor& visitor);

}  // namespace pivotry::io
