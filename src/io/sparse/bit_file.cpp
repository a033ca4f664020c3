// Dense matrices of zeros and ones, from and to .npy and tables.
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "gf2/dense/bits.hpp"
#include "io/matrix/dense_file.hpp"
#include "io/matrix/npy_array.hpp"
#include "io/sparse/assembly.hpp"
#include "io/sparse/formats.hpp"
#include "io/stream/output_file.hpp"
#include "io/text/cells.hpp"
#include "io/text/format_signs.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {
namespace {

using gf2::Word;

gf2::BitMatrix make_bits(const InputStream& stream, Index rows, Index columns, int copies = 1) {
  require_sparse_shape(stream, rows, columns);
  stream.require_room(copies * gf2::bytes_of_bits(rows, columns));
  return {rows, columns};
}

Gf2Matrix holding(SparseFormat format, gf2::BitMatrix bits) {
  return {{format, bits.rows(), bits.columns()}, std::move(bits)};
}

// Up to 64 entries as a word. Returns whether each was 0 or 1.
template <class Stored>
bool pack(std::span<const Stored> entries, Word& word) {
  bool are_bits = true;
  word = 0;
  for (std::size_t at = 0; at < entries.size(); ++at) {
    const auto value = value_of(entries[at]);
    const bool is_one = value == decltype(value)(1);
    are_bits &= is_one | (value == decltype(value)(0));
    word |= Word{is_one} << at;
  }
  return are_bits;
}

std::string_view without_padding(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(kPadding), line.size()));
  return line.substr(0, line.find_last_not_of(kPadding) + 1);
}

// As 0110, or in groups of one length, as 0110 1001 11.
bool is_run_of_bits(std::string_view text) {
  if (text.find_first_not_of("01 ") != std::string_view::npos) return false;
  const std::size_t group = std::min(text.find(' '), text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] == ' ') != (at % (group + 1) == group)) return false;
  }
  return group > 1;
}

Index count_bits(std::string_view text) {
  return std::ranges::count(text, '0') + std::ranges::count(text, '1');
}

bool holds_no_row(const TextScanner& scanner, std::string_view text) {
  return text.empty() || is_comment(text, scanner.source().comments.value_or("#%"));
}

// Codes are printed as 0110, with nothing between the entries. Returns the line of the first such
// row, if only comments and titles come before it, or else 0. Consumes nothing.
Index find_run_of_bits(TextScanner& scanner) {
  constexpr int kMostTitles = 1000;
  Index line = 0;
  scanner.mark();
  for (int seen = 0; seen < kMostTitles && scanner.next_line(); ++seen) {
    const std::string_view text = without_padding(scanner.line());
    if (is_matrix_market_banner(text)) break;
    if (is_run_of_bits(text)) line = scanner.line_number();
    // A title does not start as a row does, so that a damaged row is not taken for one.
    if (!holds_no_row(scanner, text) && (text[0] == '0' || text[0] == '1' || !may_be_title(text)))
      break;
  }
  scanner.rewind();
  return line;
}

gf2::BitMatrix read_runs_of_bits(TextScanner& scanner, Index first_line) {
  PagedArray<Word> words;
  gf2::BitView view;
  std::pair<Index, Index> title;  // The most digits in one, and its line.
  while (scanner.next_line()) {
    const std::string_view text = without_padding(scanner.line());
    if (holds_no_row(scanner, text)) continue;
    if (scanner.line_number() < first_line) {
      title = std::max(title, {count_bits(text), scanner.line_number()});
      continue;
    }
    const Index digits = count_bits(text);
    if (view.rows == 0) view.columns = digits;
    if (title.first >= std::max<Index>(view.columns - 1, 2)) {
      scanner.fail(
          "line {} may be a title, or a row like this one; start it with #, or leave only its "
          "digits",
          title.second);
    }
    if (const auto at = text.find_first_not_of("01 "); at != std::string_view::npos) {
      scanner.reject(text.substr(at), "in column {} is not a run of 0 and 1", at + 1);
    }
    if (digits != view.columns) {
      scanner.fail("the row has {}, but line {} has {}", count_of(digits, "digit", "digits"),
                   first_line, view.columns);
    }
    // The rows are not counted until the end, so room is checked whenever they double.
    if (std::has_single_bit(static_cast<Word>(++view.rows))) {
      scanner.stream().require_room(2 * gf2::bytes_of_bits(view.rows, view.columns));
    }
    const std::size_t start = words.size();
    words.resize(start + view.width());
    for (std::size_t at = 0; const char digit : text) {
      if (digit == ' ') continue;
      words[start + at / 64] |= Word{digit == '1'} << (at % 64);
      ++at;
    }
  }
  scanner.stream().note("delimiter", "none");
  return gf2::to_bits(gf2::BitView{words.data(), view.rows, view.columns});
}

}  // namespace

std::optional<gf2::BitMatrix> try_runs_of_bits(TextScanner& scanner) {
  const Index line = find_run_of_bits(scanner);
  return line > 0 ? std::optional(read_runs_of_bits(scanner, line)) : std::nullopt;
}

Gf2Matrix read_npy_bits(InputStream& stream, const NpyHeader& header, bool& is_vector) {
  if (header.shape.empty() || header.shape.size() > 2) {
    stream.fail("has the shape {}, but a matrix is 2-D and a vector 1-D",
                format_shape(header.shape));
  }
  NpyEntries entries(stream, header);
  is_vector = header.shape.size() == 1;
  // The file's lines are read as rows, and turned round afterwards if they are columns.
  const bool is_turned = is_vector || header.layout == Layout::column_major;
  const Index length = header.shape[is_turned ? 0 : 1];
  const Index lines = is_vector ? 1 : header.shape[is_turned ? 1 : 0];
  gf2::BitMatrix bits = make_bits(stream, lines, length, is_turned ? 2 : 1);
  Index line = 0;
  Index column = 0;
  entries.for_each_chunk([&](auto chunk) {
    while (!chunk.empty()) {
      const Index count = std::min({64 - column % 64, std::ssize(chunk), length - column});
      Word word = 0;
      if (!pack(chunk.first(count), word)) {
        Index sound = 0;
        while (pack(chunk.subspan(sound, 1), word)) ++sound;
        entries.reject(line * length + column + sound,
                       "is neither 0 nor 1; save the array mod 2, with one bit in each entry");
      }
      bits.row(line)[column / 64] |= word << (column % 64);
      chunk = chunk.subspan(count);
      column += count;
      if (column == length) std::tie(line, column) = std::pair(line + 1, 0);
    }
  });
  return holding(SparseFormat::npy, is_turned ? gf2::transposed(bits) : std::move(bits));
}

Gf2Matrix read_table_bits(TextScanner& scanner, const ReadOptions& options) {
  if (auto runs = try_runs_of_bits(scanner)) return holding(SparseFormat::table, std::move(*runs));
  ReadOptions asked = options;
  asked.dtype = Dtype::f64;
  auto table = std::get<Matrix<double>>(read_table(scanner, asked));
  gf2::BitMatrix bits = make_bits(scanner.stream(), table.rows, table.columns);
  for (std::size_t at = 0; at < table.entries.size(); ++at) {
    if (table.entries[at] == 0) continue;
    const auto [row, column] = table.position_of(at);
    if (table.entries[at] != 1) {
      scanner.stream().fail(
          "row {}, column {} is {}, but a table must hold only 0 and 1; give {} if that is a "
          "label, "
          "or save other numbers as Matrix Market",
          row + 1, column + 1, table.entries[at], row == 0 ? "--header" : "--row-labels");
    }
    bits.flip(row, column);
  }
  Gf2Matrix matrix = holding(SparseFormat::table, std::move(bits));
  matrix.table = std::move(table.table);
  return matrix;
}

SparseMatrix lists_of(const InputStream& stream, const Gf2Matrix& dense,
                      std::optional<Dtype> dtype) {
  const auto bits = std::get<gf2::BitView>(dense.operand());
  return assemble(stream, {dense.lists.format, bits.rows, bits.columns}, dtype,
                  [&](const TakeEntry& take) {
                    for (Index row = 0; row < bits.rows; ++row) {
                      gf2::for_each_one(bits.row(row), bits.columns,
                                        [&](Index column) { take(row, column, 1); });
                    }
                  });
}

SparseMatrix read_npy_reals(InputStream& stream, Dtype dtype) {
  const auto dense = std::get<Matrix<double>>(read_matrix(stream, {Dtype::f64}));
  return assemble(stream, {SparseFormat::npy, dense.rows, dense.columns}, dtype,
                  [&](const TakeEntry& take) {
                    for (std::size_t at = 0; at < dense.entries.size(); ++at) {
                      const auto [row, column] = dense.position_of(at);
                      take(row, column, dense.entries[at]);
                    }
                  });
}

Gf2Sides read_gf2_sides(const Source& source, const Gf2Matrix& a, bool ignores_labels) {
  const Index rows = a.lists.rows;
  ReadOptions options{.rows = rows, .beside = a.table};
  if (ignores_labels) options.beside.row_labels.clear();
  Gf2Sides b;
  Gf2Matrix read = read_gf2(source, 0, options, b.is_vector);
  if (!read.bits) source.require_room(gf2::bytes_of_bits(read.lists.rows, read.lists.columns));
  b.bits = read.bits ? std::move(*read.bits) : gf2::to_bits(read.operand());
  if (b.bits.rows() == rows) return b;
  if (b.bits.rows() == 1 && b.bits.columns() == rows) return {gf2::transposed(b.bits), true};
  throw InputError(fmt::format("{}: the right-hand sides are {} by {}, but the matrix has {}",
                               source.name(), b.bits.rows(), b.bits.columns(),
                               count_of(rows, "row", "rows")));
}

WordBlock block_of(const gf2::BitMatrix& vectors) {
  WordBlock block{.rows = vectors.rows(), .vectors = vectors.columns()};
  block.words.resize(vectors.rows() * vectors.width());
  std::copy_n(vectors.row(0), block.words.size(), block.words.data());
  return block;
}

void write_bits(const std::string& path, const gf2::BitMatrix& bits, bool is_vector) {
  const OutputFormat format = output_format(path);
  if (format != OutputFormat::npy) {
    write_words(path, format, block_of(bits));
    return;
  }
  std::vector<Index> shape = {bits.rows()};
  if (!is_vector || bits.columns() != 1) shape.push_back(bits.columns());
  OutputFile file(path);
  file.write(format_npy_header({"u1", /*is_byte_swapped=*/false, Layout::row_major, shape}));
  std::string line(bits.columns(), '\0');
  for (Index row = 0; row < bits.rows(); ++row) {
    for (Index column = 0; column < bits.columns(); ++column)
      line[column] = bits(row, column) ? 1 : 0;
    file.write(line);
  }
  file.commit();
}

}  // namespace pivotry::io
