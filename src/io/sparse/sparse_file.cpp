#include "pivotry/io/sparse.hpp"

#include <fmt/format.h>

#include "core/blas_runtime.hpp"
#include "io/matrix/npy_header.hpp"
#include "io/sparse/formats.hpp"
#include "io/stream/file_format.hpp"
#include "io/text/format_signs.hpp"

namespace pivotry::io {
namespace {

// The upper half of a record's count is zero, which no character is, even in UTF-16.
bool is_binary(Sample sample) {
  for (std::size_t at = 0; at < sample.words(); ++at) {
    if (sample.word(at) >> 16 == 0) return true;
  }
  return false;
}

// Neither binary format has a mark, so the start of the file is tried as both. A few records can
// fit by chance, so it takes many to overrule the name, or to show the other format is damaged.
std::string sparse_format_of(InputStream& stream) {
  const std::string extension = stream.extension();
  constexpr Index kConvincingRecords = 16;
  const Sample sample = sample_of(stream);
  const bool has_binary_name = extension == ".mat" || extension == ".bin";
  if (!is_binary(sample) && (!has_binary_name || sample.bytes.starts_with('%'))) {
    return "mtx";
  }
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
  stream.fail(fmt::format("is not Matrix Market, nor msieve's matrix ({}), nor CADO-NFS's ({})",
                          msieve.flaw, cado.flaw));
}

}  // namespace

SparseMatrix read_sparse(const Source& source, std::optional<Dtype> dtype, int threads,
                         const SparseVisitor& visitor) {
  InputStream stream(source, Content::raw);
  stream.require_format_among({"mtx", "msieve", "cado"});
  if (stream.peek(1).empty()) stream.fail("is empty");
  if (stream.peek(kNpyMagic.size()) == kNpyMagic) {
    stream.fail("holds a NumPy array; save a sparse matrix as Matrix Market");
  }
  refuse_foreign_format(stream);

  std::optional<core::ThreadScope> scope;
  if (threads > 0) scope.emplace(threads);
  const std::string format = source.format.empty() ? sparse_format_of(stream) : source.format;
  stream.note("format", format);
  if (format == "msieve") return read_msieve(stream, visitor);
  if (format == "cado") return read_cado(stream, visitor);
  TextScanner scanner(stream);
  std::ignore = format_of(stream, scanner);  // It names what is not Matrix Market.
  SparseMatrix matrix = read_sparse_matrix_market(scanner, dtype);
  if (visitor.see) visitor.see({matrix.layout, 0, core::Lines::of(matrix.pattern())});
  if (visitor.keeps_lines) return matrix;
  return {matrix.format, matrix.rows, matrix.columns, matrix.layout};
}

SparseMatrix read_sparse(const Source& source, std::optional<Dtype> dtype, int threads) {
  return read_sparse(source, dtype, threads, {});
}

}  // namespace pivotry::io
