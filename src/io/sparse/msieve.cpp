// msieve's .mat: the counts of rows, dense rows and columns, and then a record for each column.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/sparse/formats.hpp"

namespace pivotry::io {
namespace {

constexpr std::size_t kHeaderBytes = 12;

struct Header {
  Index rows = 0;
  Index dense_rows = 0;
  Index columns = 0;
  std::string flaw = {};

  [[nodiscard]] RecordLayout layout() const {
    return {Layout::column_major, columns, "the header", rows, "the header", dense_rows};
  }
};

Header header_of(Sample sample) {
  if (sample.bytes.size() < kHeaderBytes) {
    return {.flaw = "truncated: the file ends inside its header"};
  }
  Header header{sample.word(0), sample.word(1), sample.word(2)};
  if (header.dense_rows > header.rows) {
    header.flaw = fmt::format("the header gives {} dense rows, but only {} in all",
                              header.dense_rows, header.rows);
  } else if (std::max(header.rows, header.columns) > kLargestSparseExtent) {
    header.flaw = fmt::format("the header gives {} by {}, but neither may pass {}", header.rows,
                              header.columns, kLargestSparseExtent);
  }
  return header;
}

}  // namespace

Trial try_as_msieve(Sample sample) {
  const Header header = header_of(sample);
  if (!header.flaw.empty()) return {0, header.flaw};
  return try_records({sample.bytes.substr(kHeaderBytes), sample.is_whole}, header.layout());
}

// A header that promises too much needs no test of its own: nothing is allocated on its word, and
// reading on finds the record where the file ends.
SparseMatrix read_msieve(InputStream& stream, const SparseVisitor& visitor) {
  std::array<char, kHeaderBytes> bytes{};
  const Header header = header_of({{bytes.data(), stream.read(bytes)}});
  if (!header.flaw.empty()) stream.fail(header.flaw);
  SparseMatrix matrix = read_records(stream, header.layout(), visitor);
  matrix.format = SparseFormat::msieve;
  matrix.rows = header.rows;
  matrix.columns = header.columns;
  return matrix;
}

}  // namespace pivotry::io
