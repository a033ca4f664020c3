#include "pivotry/io/sparse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <type_traits>

#include "io/matrix/dense_file.hpp"
#include "io/matrix/npy_array.hpp"
#include "io/sparse/formats.hpp"
#include "io/stream/output_file.hpp"
#include "io/stream/whole_file.hpp"
#include "io/text/format_signs.hpp"

namespace pivotry::io {
namespace {

using Word = std::uint64_t;

WordBlock read_npy_words(InputStream& stream) {
  stream.note("format", "npy");
  const NpyHeader header = read_npy_header(stream);
  if (header.type == "u1" || header.type == "b1") {
    bool is_vector = false;
    const Gf2Matrix unpacked = read_npy_bits(stream, header, is_vector);
    if (unpacked.bits) return block_of(*unpacked.bits);
  }
  if (header.type != "u8" && header.type != "i8") {
    stream.fail(
        "holds entries of type {}, but vectors over GF(2) come packed in uint64, or as 0 and 1 in "
        "uint8",
        excerpt(header.type));
  }
  if (header.shape.empty() || header.shape.size() > 2) {
    stream.fail("has the shape {}, but a block of words is 1-D or 2-D", format_shape(header.shape));
  }
  NpyEntries entries(stream, header);
  WordBlock block{.rows = header.shape[0], .is_flat = header.shape.size() == 1};
  const Index width = block.is_flat ? 1 : header.shape[1];
  require_room(stream, std::max<Index>(block.rows, 1), width, sizeof(Word));
  block.vectors = 64 * width;
  block.words.resize(block.rows * width);
  const bool is_by_rows = header.layout == Layout::row_major;
  Index at = 0;
  entries.for_each_chunk([&]<class Stored>(std::span<const Stored> chunk) {
    if constexpr (std::is_integral_v<Stored> && sizeof(Stored) == sizeof(Word)) {
      for (const Stored word : chunk) {
        block.words[is_by_rows ? at : at % block.rows * width + at / block.rows] = word;
        ++at;
      }
    }
  });
  return block;
}

// Words are as good as never all printable, and text is never anything else for long.
bool is_text(InputStream& stream) {
  constexpr std::size_t kConvincingBytes = 64;
  const std::size_t mark = byte_order_mark_length(stream);
  const std::string_view start = stream.peek(kConvincingBytes);
  // UTF-16 without its mark is half NULs, and must be refused as text rather than read as words.
  const bool may_have_nuls = mark > 0 || 2 * std::ranges::count(start, '\0') <= std::ssize(start);
  const bool is_printable = std::ranges::all_of(start.substr(mark), [&](char c) {
    return (c >= ' ' && c <= '~') || (c >= '\t' && c <= '\r') || (c == '\0' && may_have_nuls);
  });
  const bool has_line = start.find_first_of("\r\n") != std::string::npos;
  if (is_printable && (start.size() == kConvincingBytes || has_line)) return true;
  const auto named = format_named_by("words" + stream.extension());
  return !stream.source().encoding.empty() || (named && named != OutputFormat::npy);
}

WordBlock read_text_words(InputStream& stream) {
  stream.require_format_among({"table", "mtx", "npy"});
  TextScanner scanner(stream);
  if (const auto runs = try_runs_of_bits(scanner)) return block_of(*runs);
  const auto bits = std::get<Matrix<double>>(read_matrix(stream, scanner, {Dtype::f64}));
  WordBlock block{
      .rows = bits.rows,
      .vectors = bits.columns,
      .has_row_labels = !bits.table.row_labels.empty() && !bits.table.are_labels_implied};
  block.words.resize(block.rows * block.width());
  for (std::size_t at = 0; at < bits.entries.size(); ++at) {
    if (bits.entries[at] == 0) continue;
    const auto [row, vector] = bits.position_of(at);
    if (bits.entries[at] != 1) {
      stream.fail(
          "row {}, column {} is {}, but text holds vectors over GF(2) as columns of 0 and 1",
          row + 1, vector + 1, bits.entries[at]);
    }
    block.view()(row, vector / 64) |= Word{1} << (vector % 64);
  }
  return block;
}

void write_pattern(OutputFile& file, const WordBlock& block) {
  Index ones = 0;
  for (const Word word : block.words.span()) ones += std::popcount(word);
  file.write(fmt::format("%%MatrixMarket matrix coordinate pattern general\n{} {} {}\n", block.rows,
                         block.vectors, ones));
  for (Index vector = 0; vector < block.vectors; ++vector) {
    for (Index row = 0; row < block.rows; ++row) {
      if (block.bit(row, vector)) file.write(fmt::format("{} {}\n", row + 1, vector + 1));
    }
  }
}

}  // namespace

void WordBlock::fit_rows(Index count) {
  if (rows != count) vectors = 64 * (rows / count);
  rows = count;
}

WordBlock block_of(const gf2::NullspaceResult& result) {
  WordBlock block{.rows = std::ssize(result.vectors), .vectors = result.count};
  block.words.resize(result.vectors.size());
  std::ranges::copy(result.vectors, block.words.data());
  return block;
}

WordBlock read_words(const Source& source) {
  InputStream stream(source, Content::raw);
  if (stream.peek(kNpyMagic.size()) == kNpyMagic) return read_npy_words(stream);
  refuse_foreign_format(stream);
  if (is_text(stream)) return read_text_words(stream);
  stream.note("format", "words");
  WordBlock block{.is_shapeless = true, .words = read_whole<Word>(stream)};
  block.rows = std::ssize(block.words);
  return block;
}

void write_words(const std::string& path, std::optional<OutputFormat> format,
                 const WordBlock& block) {
  OutputFile file(path);
  if (format == OutputFormat::npy) {
    std::vector<Index> shape = {block.rows};
    if (!block.is_flat || block.width() != 1) shape.push_back(block.width());
    file.write(format_npy_header({"u8", /*is_byte_swapped=*/false, Layout::row_major, shape}));
  }
  if (!format || format == OutputFormat::npy) {
    file.write({reinterpret_cast<const char*>(block.words.data()), block.words.bytes()});
  } else if (format == OutputFormat::matrix_market) {
    write_pattern(file, block);
  } else {
    file.write_lines(block.rows, block.vectors, separator_of(*format),
                     [&](std::string& text, Index row, Index vector) {
                       text += block.bit(row, vector) ? '1' : '0';
                     });
  }
  file.commit_durably();
}

}  // namespace pivotry::io
