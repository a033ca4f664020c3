#include "io/matrix_market_sparse.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <type_traits>

#include "core/host_memory.hpp"
#include "io/decimal.hpp"
#include "io/huge_pages.hpp"
#include "io/matrix_market_reader.hpp"

namespace pivotry::io {
namespace {

// T is float, double, or bool for GF(2).
template <class T>
struct Entry {
  std::uint32_t row;
  std::uint32_t column;
  T value;
};

template <class T>
bool read_next(MatrixMarketReader& reader, const TextScanner& /*scanner*/,
               MatrixMarketEntry<T>& entry) {
  return reader.next(entry);
}

bool read_next(MatrixMarketReader& reader, const TextScanner& scanner,
               MatrixMarketEntry<bool>& entry) {
  MatrixMarketEntry<std::string_view> listed;
  if (!reader.next_as_text(listed)) return false;
  const std::optional<bool> odd = is_odd(listed.value);
  if (!odd) scanner.reject(listed.value, "is not a whole number, so it has no value mod 2");
  if (reader.header().symmetry == Symmetry::skew_symmetric && listed.row == listed.column &&
      scanner.number<double>(listed.value) != 0) {
    scanner.fail("the diagonal of a skew-symmetric matrix must be zero");
  }
  entry = {listed.row, listed.column, *odd};
  return true;
}

// With a symmetry, either triangle may hold an entry. If both do, some programs mean their sum and
// others one of them.
template <class T>
void refuse_mirrored_entries(std::span<const Entry<T>> entries, const TextScanner& scanner) {
  const auto is_upper = [](const Entry<T>& entry) { return entry.row < entry.column; };
  const auto is_lower = [](const Entry<T>& entry) { return entry.row > entry.column; };
  if (std::ranges::none_of(entries, is_upper) || std::ranges::none_of(entries, is_lower)) return;
  const auto key = [](std::uint64_t first, std::uint64_t second) { return first << 32 | second; };
  std::vector<std::uint64_t> upper;
  for (const Entry<T>& entry : entries) {
    if (is_upper(entry)) upper.push_back(key(entry.row, entry.column));
  }
  std::ranges::sort(upper);
  for (const Entry<T>& entry : entries) {
    if (!std::ranges::binary_search(upper, key(entry.column, entry.row))) continue;
    scanner.fail_at(0, describe_mirrored_entries(entry.row, entry.column));
  }
}

// Calls take(row, column, value) for each entry that is not zero, and for its mirror image.
template <class T, class Take>
void for_each_nonzero(std::span<const Entry<T>> entries, Symmetry symmetry, const Take& take) {
  for (const auto& [row, column, value] : entries) {
    if (value == T{}) continue;
    take(row, column, value);
    if (symmetry == Symmetry::general || row == column) continue;
    take(column, row, symmetry == Symmetry::skew_symmetric ? static_cast<T>(-value) : value);
  }
}

template <class T>
SparseMatrix read_entries(MatrixMarketReader& reader, const TextScanner& scanner,
                          const ReadOptions& options) {
  constexpr bool kHasValues = !std::is_same_v<T, bool>;
  const MatrixMarketHeader& header = reader.header();
  const std::size_t room = available_room(options);
  const std::string what = "reading " + scanner.name();
  const std::size_t offset_bytes = (header.rows + 2) * sizeof(Index);
  const std::size_t bytes_per_entry =
      sizeof(Entry<T>) + (header.symmetry == Symmetry::general ? 1 : 2) *
                             (sizeof(std::uint32_t) + (kHasValues ? sizeof(T) : 0));
  const auto require_room_for = [&](std::size_t count) {
    const double bytes = static_cast<double>(count) * static_cast<double>(bytes_per_entry);
    core::require_memory(what, static_cast<double>(offset_bytes) + bytes, room);
  };

  // An array's zeros are dropped at once, so its header says little about the memory.
  require_room_for(header.is_coordinate ? header.entries : 0);
  PagedArray<Entry<T>> listed;
  for (MatrixMarketEntry<T> entry; read_next(reader, scanner, entry);) {
    if (!header.is_coordinate && entry.value == T{}) continue;
    if (!header.is_coordinate) require_room_for(listed.size() + 1);
    listed.push_back({static_cast<std::uint32_t>(entry.row),
                      static_cast<std::uint32_t>(entry.column), entry.value});
  }
  const std::span<const Entry<T>> entries = listed.span();
  if (header.symmetry != Symmetry::general) refuse_mirrored_entries(entries, scanner);

  // Counted two places late, each row's start is its cursor, which then ends as the next row's.
  SparseMatrix matrix{.rows = header.rows, .columns = header.columns};
  matrix.offsets.resize(header.rows + 2);
  const std::span<Index> offsets = matrix.offsets.span();
  for_each_nonzero(entries, header.symmetry, [&](Index row, Index, T) { ++offsets[row + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  matrix.indices.resize(offsets.back());
  std::vector<T> values;
  if constexpr (kHasValues) {
    reserve_on_huge_pages(values, offsets.back());
    values.resize(offsets.back());
  }
  for_each_nonzero(entries, header.symmetry, [&](Index row, std::uint32_t column, T value) {
    const Index at = offsets[row + 1]++;
    matrix.indices[at] = column;
    if (kHasValues) values[at] = value;
  });
  matrix.offsets.resize(header.rows + 1);
  if constexpr (kHasValues) matrix.values = std::move(values);
  return matrix;
}

}  // namespace

SparseMatrix read_sparse_matrix_market(TextScanner& scanner, const ReadOptions& options) {
  MatrixMarketReader reader(scanner);
  const MatrixMarketHeader& header = reader.header();
  if (header.value_fields == 2) scanner.fail_at(0, "a sparse matrix cannot be complex");
  if (std::max(header.rows, header.columns) > kLargestSparseExtent) {
    scanner.fail(fmt::format("the matrix is {} by {}, but neither may pass {}", header.rows,
                             header.columns, kLargestSparseExtent));
  }
  if (!options.dtype) return read_entries<bool>(reader, scanner, options);
  if (options.dtype == Dtype::f32) return read_entries<float>(reader, scanner, options);
  return read_entries<double>(reader, scanner, options);
}

}  // namespace pivotry::io
