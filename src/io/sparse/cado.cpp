// CADO-NFS's .sparse.bin: a record for each row, and no header.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "io/sparse/formats.hpp"
#include "io/stream/file_format.hpp"
#include "io/stream/whole_file.hpp"
#include "io/text/text.hpp"

namespace pivotry::io {
namespace {

constexpr std::string_view kDiscreteLog =
    "each index has a coefficient, so this is a matrix for discrete logarithms and not over GF(2)";

// Whether the records make sense with a small coefficient after each index.
bool has_coefficients(Sample sample) {
  constexpr std::int32_t kLargest = 1 << 12;
  std::size_t at = 0;
  bool has_pair = false;
  while (at < sample.words()) {
    const std::size_t end = at + 1 + std::size_t{2} * sample.word(at);
    if (end > sample.words()) return has_pair && !sample.is_whole;
    for (at += 1; at < end; at += 2) {
      const auto coefficient = static_cast<std::int32_t>(sample.word(at + 1));
      if (coefficient == 0 || coefficient < -kLargest || coefficient > kLargest) return false;
      has_pair = true;
    }
  }
  return has_pair;
}

// The weight of each row, or of each column.
struct Companion {
  std::string name;
  PagedArray<std::uint32_t> weights;

  [[nodiscard]] Index total() const {
    return std::accumulate(weights.span().begin(), weights.span().end(), Index{0});
  }
};

// For c60.sparse.bin and ".rw.bin", that is c60.sparse.rw.bin. Either may be compressed.
std::optional<Companion> read_companion(const Source& matrix, const char* ending) {
  const std::string& path = matrix.path;
  if (extension_of(path) != ".bin") return std::nullopt;
  const std::string stem = path.substr(0, to_lower(path).rfind(".bin"));
  for (const char* packed : {"", ".gz", ".xz", ".zst", ".bz2"}) {
    const std::string name = stem + ending + packed;
    if (std::error_code ignored; !std::filesystem::exists(name, ignored)) continue;
    InputStream stream({name, matrix.memory_limit}, Content::raw);
    return Companion{stream.name(), read_whole<std::uint32_t>(stream)};
  }
  return std::nullopt;
}

// What the checks need to know of the records, which may not be kept.
struct Totals {
  Index rows = 0;
  Index entries = 0;
  std::uint64_t index_sum = 0;
  std::uint32_t largest_index = 0;
  Index row_of_largest = 0;
  std::string wrong_weight;  // The first that the companion contradicts.

  void add(const SparsePiece& piece) {
    const core::Lines& lines = piece.lines;
    const std::span indices(lines.indices + lines.offsets[0], lines.indices + lines.entries());
    std::uint32_t largest = 0;
    std::uint64_t sum = 0;
#pragma omp parallel for reduction(max : largest) reduction(+ : sum) if (indices.size() > 1 << 19)
    for (const std::uint32_t index : indices) {
      largest = std::max(largest, index);
      sum += index;
    }
    if (largest > largest_index) {
      const Index at = lines.offsets[0] + (std::ranges::find(indices, largest) - indices.begin());
      const Index* const next = std::upper_bound(lines.offsets, lines.offsets + lines.count, at);
      largest_index = largest;
      row_of_largest = piece.first_line + (next - lines.offsets) - 1;
    }
    rows += lines.count;
    entries += std::ssize(indices);
    index_sum += sum;
  }

  void compare_weights(const SparsePiece& piece, const Companion& companion) {
    for (Index line = 0; line < piece.lines.count && wrong_weight.empty(); ++line) {
      const Index row = piece.first_line + line;
      if (piece.lines.size(line) == companion.weights[row]) continue;
      wrong_weight = fmt::format("{} has {}, but {} says {}", RecordLayout().name_of(row),
                                 count_of(piece.lines.size(line), "entry", "entries"),
                                 companion.name, companion.weights[row]);
    }
  }
};

// The sum of all indices follows from the weights, and changes with any single index.
void require_column_weights(const InputStream& stream, const Totals& totals,
                            const Companion& columns) {
  const Index entries = totals.entries;
  if (const Index promised = columns.total(); entries != promised) {
    stream.fail(fmt::format("{}{} promises {}, but the file has {}, in {}",
                            entries < promised ? "truncated: " : "", columns.name,
                            count_of(promised, "entry", "entries"), entries,
                            count_of(totals.rows, "record", "records")));
  }
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < columns.weights.size(); ++at) sum += at * columns.weights[at];
  if (sum == totals.index_sum) return;
  stream.fail(fmt::format("the columns do not have the weights that {} gives", columns.name));
}

// CADO writes no empty column, so an index far beyond the number of entries is damage.
Index count_columns(const InputStream& stream, const Totals& totals) {
  constexpr Index kHarmlessColumns = Index{1} << 20;
  if (totals.entries == 0) return 0;
  const Index largest = totals.largest_index;
  if (largest < std::max(totals.entries, kHarmlessColumns)) return largest + 1;
  stream.fail(
      fmt::format("{} lists column {}, but the whole file has only {}; if the matrix is really so "
                  "wide, put its .cw.bin beside it",
                  RecordLayout().name_of(totals.row_of_largest), largest,
                  count_of(totals.entries, "entry", "entries")));
}

}  // namespace

Trial try_as_cado(Sample sample) {
  Trial trial = try_records(sample, {});
  if (!trial.fits() && has_coefficients(sample)) trial.flaw = kDiscreteLog;
  return trial;
}

SparseMatrix read_cado(InputStream& stream, const SparseVisitor& visitor) {
  if (try_as_cado(sample_of(stream)).flaw == kDiscreteLog) stream.fail(kDiscreteLog);
  const std::optional<Companion> rows = read_companion(stream.source(), ".rw.bin");
  const std::optional<Companion> columns = read_companion(stream.source(), ".cw.bin");
  RecordLayout layout;
  if (rows) {
    layout.count = std::ssize(rows->weights);
    layout.count_source = rows->name;
    const auto bytes_with_pairs = static_cast<double>(4 * (*layout.count + 2 * rows->total()));
    if (rows->total() > 0 && stream.most_bytes_left() == bytes_with_pairs)
      stream.fail(kDiscreteLog);
  }
  if (columns) {
    layout.bound = std::min(std::ssize(columns->weights), kLargestSparseExtent);
    layout.bound_source = columns->name;
  }

  Totals totals;
  const auto see = [&](const SparsePiece& piece) {
    totals.add(piece);
    if (rows) totals.compare_weights(piece, *rows);
    if (visitor.see) visitor.see(piece);
  };
  SparseMatrix matrix = read_records(stream, layout, {see, visitor.keeps_lines});
  if (!totals.wrong_weight.empty()) stream.fail(totals.wrong_weight);
  if (columns) require_column_weights(stream, totals, *columns);
  matrix.format = SparseFormat::cado;
  matrix.rows = totals.rows;
  matrix.columns = layout.bound ? *layout.bound : count_columns(stream, totals);
  return matrix;
}

}  // namespace pivotry::io
