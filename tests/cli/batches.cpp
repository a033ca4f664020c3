#include "cli/batches.hpp"

#include <fstream>

namespace pivotry::test {
namespace {

using Complex = std::complex<double>;

std::vector<Complex> flatten(const Items& items) {
  std::vector<Complex> entries;
  for (const Rows& item : items) {
    for (const auto& row : item) entries.insert(entries.end(), row.begin(), row.end());
  }
  return entries;
}

// Past our reader, which refuses a vector that holds a NaN.
std::vector<Complex> read_vector(const std::string& path) {
  io::InputStream stream(path);
  io::NpyHeader header = io::read_npy_header(stream);
  EXPECT_EQ(header.shape.size(), 1);
  std::string data(static_cast<std::size_t>(stream.most_bytes_left()), '\0');
  data.resize(stream.read(data));
  header.shape.push_back(1);
  const std::string copy = path + ".as-batch";
  std::ofstream(copy, std::ios::binary) << io::format_npy_header(header) << data;
  const io::ReadOptions options{.dtype = io::Dtype::c128, .batches = io::Batches::required};
  return std::get<io::Matrix<Complex>>(io::read_matrix(copy, options)).entries;
}

void expect_entries(const std::vector<Complex>& actual, const std::vector<Complex>& expected,
                    double tolerance) {
  ASSERT_EQ(actual.size(), expected.size());
  for (std::size_t at = 0; at < actual.size(); ++at) {
    const Complex wanted = expected[at];
    const bool is_close =
        std::isnan(wanted.real())
            ? std::isnan(actual[at].real())
            : std::abs(actual[at] - wanted) <= tolerance * (wanted == 0.0 ? 1 : std::abs(wanted));
    ASSERT_TRUE(is_close) << "entry " << at << " is " << actual[at] << ", not " << wanted;
  }
}

}  // namespace

Rows scaled_identity(Index n, Complex diagonal) {
  Rows rows(n, Rows::value_type(n));
  for (Index i = 0; i < n; ++i) rows[i][i] = diagonal;
  return rows;
}

Rows all_nan(Index rows, Index columns) {
  Rows item(rows, Rows::value_type(columns, kNan));
  return item;
}

void write_batch(const std::string& path, const Items& items, io::Dtype dtype) {
  const Rows& first = items.front();
  io::Matrix<Complex> batch{.rows = std::ssize(first),
                            .columns = first.empty() ? 0 : std::ssize(first.front()),
                            .entries = flatten(items),
                            .batch_count = std::ssize(items)};
  io::write_matrix(path, io::convert(std::move(batch), dtype));
}

std::string npy_of(const std::vector<Index>& shape, const std::vector<double>& entries,
                   Layout layout) {
  return io::format_npy_header({"f8", /*is_byte_swapped=*/false, layout, shape})
      .append(reinterpret_cast<const char*>(entries.data()), entries.size() * sizeof(double));
}

void expect_batch(const std::string& path, const Items& expected, double tolerance) {
  const auto batch = std::get<io::Matrix<Complex>>(
      io::read_matrix(path, {.dtype = io::Dtype::c128, .batches = io::Batches::required}));
  EXPECT_EQ(batch.batch_count, std::ssize(expected));
  expect_entries(batch.entries, flatten(expected), tolerance);
}

void expect_values(const std::string& path, const Rows::value_type& expected, double tolerance) {
  expect_entries(read_vector(path), expected, tolerance);
}

void expect_flagged(const ParsedJson& json,
                    const std::map<std::string, std::vector<double>>& lists) {
  for (const std::string kind : {"singular", "not_finite", "out_of_range", "check_failed"}) {
    const std::string pointer = "/" + kind + "_indices";
    EXPECT_TRUE(json.has(pointer) || json.has(pointer + "/0")) << pointer;
    EXPECT_EQ(json.numbers(pointer), lists.contains(kind) ? lists.at(kind) : std::vector<double>{})
        << pointer;
  }
}

}  // namespace pivotry::test
