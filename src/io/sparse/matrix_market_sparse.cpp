// Sparse matrices from Matrix Market files.
#include <algorithm>
#include <numeric>
#include <type_traits>

#include "core/host_memory.hpp"
#include "io/matrix/matrix_market_reader.hpp"
#include "io/sparse/visitor.hpp"
#include "io/stream/huge_pages.hpp"

namespace pivotry::io {
namespace {

// T is float, double, or bool for GF(2).
template <class T>
struct Entry {
  std::uint32_t row;
  std::uint32_t column;
  T value;
};

// A pattern lists only ones, which need neither room nor sorting.
struct One {};

template <>
struct Entry<One> {
  std::uint32_t row;
  std::uint32_t column;
  static constexpr bool value = true;  // NOLINT(readability-identifier-naming): as in any Entry.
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

// Calls require_room_for(count) before it holds that many.
template <class T>
PagedArray<Entry<T>> list_entries(MatrixMarketReader& reader, const TextScanner& scanner,
                                  const auto& require_room_for) {
  const auto narrow = [](Index index) { return static_cast<std::uint32_t>(index); };
  // An array's zeros are dropped at once, so its header says little about the memory.
  const bool is_array = !reader.header().is_coordinate;
  require_room_for(is_array ? 0 : reader.header().entries);
  PagedArray<Entry<T>> listed;
  if constexpr (std::is_same_v<T, One>) {
    for (MatrixMarketEntry<std::string_view> entry; reader.next_as_text(entry);) {
      listed.push_back({narrow(entry.row), narrow(entry.column)});
    }
  } else {
    for (MatrixMarketEntry<T> entry; read_next(reader, scanner, entry);) {
      if (is_array && entry.value == T{}) continue;
      if (is_array) require_room_for(listed.size() + 1);
      listed.push_back({narrow(entry.row), narrow(entry.column), entry.value});
    }
  }
  return listed;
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
    scanner.fail_at(0, kListedTwice, entry.row + 1, entry.column + 1);
  }
}

// Calls take(row, column, value) for each entry that is not zero, and for its mirror image. Rows
// may come in any order, each a cache miss, so expect(row) hears of them some entries before.
template <class T>
void for_each_nonzero(std::span<const Entry<T>> entries, Symmetry symmetry, const auto& expect,
                      const auto& take) {
  constexpr std::size_t kAhead = 24;
  for (std::size_t at = 0; at < entries.size(); ++at) {
    if (at + kAhead < entries.size()) expect(entries[at + kAhead].row);
    const Entry<T> entry = entries[at];
    auto value = entry.value;
    if (value == 0) continue;
    take(entry.row, entry.column, value);
    if (symmetry == Symmetry::general || entry.row == entry.column) continue;
    if (symmetry == Symmetry::skew_symmetric) value = static_cast<decltype(value)>(-value);
    take(entry.column, entry.row, value);
  }
}

// `Listed` is T or One.
template <class T, class Listed>
SparseMatrix sort_by_row(std::span<const Entry<Listed>> entries, const MatrixMarketHeader& header) {
  constexpr bool kSortsValues = std::is_floating_point_v<Listed>;
  // Counted two places late, each row's start is its cursor, which then ends as the next row's.
  SparseMatrix matrix{.rows = header.rows, .columns = header.columns};
  matrix.offsets.resize(header.rows + 2);
  const std::span<Index> offsets = matrix.offsets.span();
  for_each_nonzero(
      entries, header.symmetry, [&](Index row) { __builtin_prefetch(&offsets[row + 2]); },
      [&](Index row, Index, auto) { ++offsets[row + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  matrix.indices.resize(offsets.back());
  std::vector<T> values;
  if constexpr (std::is_floating_point_v<T>) {
    reserve_on_huge_pages(values, offsets.back());
    values.resize(offsets.back(), 1);
  }
  const auto expect = [&](Index row) {
    __builtin_prefetch(matrix.indices.data() + offsets[row + 1]);
    if constexpr (kSortsValues) __builtin_prefetch(values.data() + offsets[row + 1]);
  };
  for_each_nonzero(entries, header.symmetry, expect, [&](Index row, std::uint32_t column, T value) {
    const Index at = offsets[row + 1]++;
    matrix.indices[at] = column;
    if (kSortsValues) values[at] = value;
  });
  matrix.offsets.resize(header.rows + 1);
  if constexpr (std::is_floating_point_v<T>) matrix.values = std::move(values);
  return matrix;
}

template <class T, class Listed = T>
SparseMatrix read_as(MatrixMarketReader& reader, const TextScanner& scanner) {
  const MatrixMarketHeader& header = reader.header();
  if (header.value_fields == 0 && !std::is_same_v<Listed, One>)
    return read_as<T, One>(reader, scanner);
  const std::size_t room = scanner.stream().room();
  const std::string what = "reading " + scanner.stream().name();
  const std::size_t offset_bytes = (header.rows + 2) * sizeof(Index);
  const std::size_t value_bytes = std::is_floating_point_v<T> ? sizeof(T) : 0;
  const std::size_t bytes_per_entry =
      sizeof(Entry<Listed>) +
      (header.symmetry == Symmetry::general ? 1 : 2) * (sizeof(std::uint32_t) + value_bytes);
  const auto listed = list_entries<Listed>(reader, scanner, [&](std::size_t count) {
    const double bytes = static_cast<double>(count) * static_cast<double>(bytes_per_entry);
    core::require_memory(what, static_cast<double>(offset_bytes) + bytes, room);
  });
  if (header.symmetry != Symmetry::general) refuse_mirrored_entries(listed.span(), scanner);
  return sort_by_row<T>(listed.span(), header);
}

}  // namespace

SparseMatrix read_sparse_matrix_market(TextScanner& scanner, std::optional<Dtype> dtype) {
  MatrixMarketReader reader(scanner);
  const MatrixMarketHeader& header = reader.header();
  if (header.value_fields == 2) scanner.fail_at(0, "a sparse matrix cannot be complex");
  if (std::max(header.rows, header.columns) > kLargestSparseExtent) {
    scanner.fail("the matrix is {} by {}, but neither may pass {}", header.rows, header.columns,
                 kLargestSparseExtent);
  }
  if (!dtype) return read_as<bool>(reader, scanner);
  if (dtype == Dtype::f32) return read_as<float>(reader, scanner);
  return read_as<double>(reader, scanner);
}

}  // namespace pivotry::io
