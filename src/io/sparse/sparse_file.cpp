// Tells a sparse matrix's format, and reads those of msieve and CADO-NFS.
#include "pivotry/io/sparse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>

#include "core/blas_runtime.hpp"
#include "io/sparse/formats.hpp"
#include "io/sparse/records.hpp"
#include "io/stream/npz_members.hpp"
#include "io/stream/whole_file.hpp"
#include "io/text/format_signs.hpp"

namespace pivotry::io {
namespace {

// Consumes nothing, and lasts until the stream is next used.
Sample sample_of(InputStream& stream) {
  constexpr std::size_t kSampleBytes = std::size_t{1} << 17;
  const std::string_view bytes = stream.peek(kSampleBytes);
  return {bytes, bytes.size() < kSampleBytes};
}

// The file beside the matrix that has `ending` in place of `extension`. Either may be compressed.
std::optional<Source> find_companion(const Source& matrix, std::string_view extension,
                                     std::string_view ending) {
  const std::string& path = matrix.path;
  if (extension_of(path) != extension) return std::nullopt;
  const std::string stem = path.substr(0, to_lower(path).rfind(extension));
  for (const char* packed : {"", ".gz", ".xz", ".zst", ".bz2"}) {
    const std::string name = fmt::format("{}{}{}", stem, ending, packed);
    if (std::error_code ignored; std::filesystem::exists(name, ignored))
      return Source(name, matrix.memory_limit);
  }
  return std::nullopt;
}

// msieve's .mat has the counts of rows, dense rows and columns, and then a record for each column.
constexpr std::size_t kHeaderBytes = 12;

// Or nothing, if the header is sound.
std::string flaw_in_header(Sample sample) {
  if (sample.bytes.size() < kHeaderBytes) return "truncated: the file ends inside its header";
  const Index rows = sample.word(0);
  if (sample.word(1) > rows)
    return fmt::format("the header gives {} dense rows, but only {} in all", sample.word(1), rows);
  if (std::max<Index>(rows, sample.word(2)) <= kLargestSparseExtent) return {};
  return fmt::format("the header gives {} by {}, but neither may pass {}", rows, sample.word(2),
                     kLargestSparseExtent);
}

RecordLayout layout_by(Sample header) {
  return {Layout::column_major, header.word(2), "the header",
          header.word(0),       "the header",   header.word(1)};
}

Trial try_as_msieve(Sample sample) {
  if (const std::string flaw = flaw_in_header(sample); !flaw.empty()) return {0, flaw};
  return try_records({sample.bytes.substr(kHeaderBytes), sample.is_whole}, layout_by(sample));
}

// msieve's .cyc starts with the number of its cycles, and its square root pairs cycle j with word j
// of the dependencies. Filtering writes one, and building the matrix another with fewer cycles.
void require_matching_cycles(const InputStream& matrix, Index columns) {
  const std::optional<Source> source = find_companion(matrix.source(), ".mat", ".cyc");
  if (!source) return;
  InputStream stream(*source, Content::raw);
  const Sample start{stream.peek(sizeof(std::uint32_t))};
  const Index cycles = start.words() > 0 ? start.word(0) : 0;
  if (cycles == columns) return;
  matrix.fail(
      "has {}, but {} counts {}, so msieve could not use its dependencies; build the matrix again "
      "with msieve -nc2, or move the .cyc away if it is another job's",
      count_of(columns, "column", "columns"), stream.name(), count_of(cycles, "cycle", "cycles"));
}

// Ideals by sets, with the dense rows as ordinary entries. A header that promises too much needs no
// test of its own: nothing is allocated on its word, and reading on finds where the file ends.
SparseMatrix read_msieve(InputStream& stream, const SparseVisitor& visitor) {
  std::array<char, kHeaderBytes> bytes{};
  const Sample header{{bytes.data(), stream.read(bytes)}};
  if (const std::string flaw = flaw_in_header(header); !flaw.empty()) stream.fail(flaw);
  require_matching_cycles(stream, header.word(2));
  SparseMatrix matrix = read_records(stream, layout_by(header), visitor);
  matrix.format = SparseFormat::msieve;
  matrix.rows = header.word(0);
  matrix.columns = header.word(2);
  return matrix;
}

// CADO-NFS's .sparse.bin has a record for each row, and no header.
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

// For c60.sparse.bin and ".rw.bin", that is c60.sparse.rw.bin.
std::optional<Companion> read_companion(const Source& matrix, const char* ending) {
  const std::optional<Source> source = find_companion(matrix, ".bin", ending);
  if (!source) return std::nullopt;
  InputStream stream(*source, Content::raw);
  return Companion{stream.name(), read_whole<std::uint32_t>(stream)};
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
    stream.fail("{}{} promises {}, but the file has {}, in {}",
                entries < promised ? "truncated: " : "", columns.name,
                count_of(promised, "entry", "entries"), entries,
                count_of(totals.rows, "record", "records"));
  }
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < columns.weights.size(); ++at) sum += at * columns.weights[at];
  if (sum == totals.index_sum) return;
  stream.fail("the columns do not have the weights that {} gives", columns.name);
}

// CADO writes no empty column, so an index far beyond the number of entries is damage.
Index count_columns(const InputStream& stream, const Totals& totals) {
  constexpr Index kHarmlessColumns = Index{1} << 20;
  if (totals.entries == 0) return 0;
  const Index largest = totals.largest_index;
  if (largest < std::max(totals.entries, kHarmlessColumns)) return largest + 1;
  stream.fail(
      "{} lists column {}, but the whole file has only {}; if the matrix is really so wide, put "
      "its .cw.bin beside it",
      RecordLayout().name_of(totals.row_of_largest), largest,
      count_of(totals.entries, "entry", "entries"));
}

Trial try_as_cado(Sample sample) {
  Trial trial = try_records(sample, {});
  if (!trial.fits() && has_coefficients(sample)) trial.flaw = kDiscreteLog;
  return trial;
}

// Sets by ideals. The .rw.bin and .cw.bin beside the file, if they are there, give the shape and
// must agree with the records.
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

// The upper half of a record's count is zero, which no character is, even in UTF-16.
bool is_binary(Sample sample) {
  for (std::size_t at = 0; at < sample.words(); ++at) {
    if (sample.word(at) >> 16 == 0) return true;
  }
  return false;
}

// Neither binary format has a mark, so the start of the file is tried as both. A few records can
// fit by chance, so it takes many to overrule the name, or to show the other format is damaged.
// Text gives nothing.
std::string format_by_records(InputStream& stream) {
  constexpr Index kConvincingRecords = 16;
  const std::string extension = stream.extension();
  const Sample sample = sample_of(stream);
  const bool has_binary_name = extension == ".mat" || extension == ".bin";
  if (!is_binary(sample) && (!has_binary_name || sample.bytes.starts_with('%'))) return {};
  const Trial msieve = try_as_msieve(sample);
  const Trial cado = try_as_cado(sample);
  const auto wins = [&](const Trial& trial, const Trial& other) {
    return trial.fits() && !other.fits() && other.records < kConvincingRecords &&
           (!has_binary_name || trial.records >= kConvincingRecords);
  };
  if (wins(msieve, cado)) return "msieve";
  if (wins(cado, msieve)) return "cado";
  if (has_binary_name) return extension == ".mat" ? "msieve" : "cado";
  if (msieve.fits() || cado.fits()) {
    stream.fail("could be msieve's matrix or CADO-NFS's; give --format msieve or --format cado");
  }
  stream.fail("is not Matrix Market, nor msieve's matrix ({}), nor CADO-NFS's ({})", msieve.flaw,
              cado.flaw);
}

std::string format_of_text(InputStream& stream, TextScanner& scanner) {
  std::string format = format_of(stream, scanner);  // It names what is foreign.
  if (format == "mtx") return format;
  if (!format.empty()) stream.fail("is a graph's file, and holds no sparse matrix");
  return stream.extension() == ".alist" || is_alist(scanner) ? "alist" : "table";
}

// A file, and the format that it has.
class SparseFile {
 public:
  SparseFile(const Source& source, int threads) : stream_(source, Content::raw) {
    stream_.require_format_among({"mtx", "msieve", "cado", "npz", "alist", "npy", "table"});
    if (stream_.peek(1).empty()) stream_.fail("is empty");
    if (threads > 0) scope_.emplace(threads);
    if (stream_.peek(kNpyMagic.size()) == kNpyMagic) {
      format_ = "npy";
    } else if (stream_.peek(kNpzMember.size()) == kNpzMember) {
      format_ = "npz";
    } else {
      refuse_foreign_format(stream_);
      format_ = source.format.empty() ? format_by_records(stream_) : source.format;
      if (format_.empty()) format_ = format_of_text(stream_, scanner());
    }
    stream_.note("format", format_);
  }

  [[nodiscard]] bool is_dense() const { return format_ == "npy" || format_ == "table"; }

  Gf2Matrix read_bits(const ReadOptions& options, bool& is_vector) {
    return format_ == "npy" ? read_npy_bits(stream_, read_npy_header(stream_), is_vector)
                            : read_table_bits(scanner(), options);
  }

  SparseMatrix read_lists(std::optional<Dtype> dtype, const SparseVisitor& visitor) {
    if (format_ == "msieve") return read_msieve(stream_, visitor);
    if (format_ == "cado") return read_cado(stream_, visitor);
    SparseMatrix matrix = read_whole_lists(dtype);
    if (visitor.see) visitor.see({matrix.layout, 0, core::Lines::of(matrix.pattern())});
    if (visitor.keeps_lines) return matrix;
    return {matrix.format, matrix.rows, matrix.columns, matrix.layout};
  }

 private:
  TextScanner& scanner() { return scanner_ ? *scanner_ : scanner_.emplace(stream_); }

  SparseMatrix read_whole_lists(std::optional<Dtype> dtype) {
    if (format_ == "mtx") return read_sparse_matrix_market(scanner(), dtype);
    if (format_ == "npz") return read_npz(stream_, dtype);
    if (format_ == "alist") return read_alist(scanner(), dtype);
    if (format_ == "npy" && dtype) return read_npy_reals(stream_, *dtype);
    bool is_vector = false;
    return lists_of(stream_, read_bits({}, is_vector), dtype);
  }

  InputStream stream_;
  std::optional<core::ThreadScope> scope_;
  std::optional<TextScanner> scanner_;
  std::string format_;
};

}  // namespace

SparseMatrix read_sparse(const Source& source, std::optional<Dtype> dtype, int threads,
                         const SparseVisitor& visitor) {
  return SparseFile(source, threads).read_lists(dtype, visitor);
}

Gf2Matrix read_gf2(const Source& source, int threads, const ReadOptions& options, bool& is_vector) {
  SparseFile file(source, threads);
  return file.is_dense() ? file.read_bits(options, is_vector) : Gf2Matrix{file.read_lists({}, {})};
}

Gf2Matrix read_gf2(const Source& source, int threads) {
  bool is_vector = false;
  return read_gf2(source, threads, {}, is_vector);
}

SparseMatrix read_sparse(const Source& source, std::optional<Dtype> dtype, int threads) {
  return read_sparse(source, dtype, threads, {});
}

}  // namespace pivotry::io
