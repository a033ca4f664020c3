// The readers of dense matrices, sparse matrices and blocks of words.
#include <array>
#include <optional>

#include "core/pattern.hpp"
#include "fuzz/parser.hpp"
#include "io/files.hpp"
#include "io/npy_bytes.hpp"
#include "io/record_bytes.hpp"
#include "io/utf16_bytes.hpp"
#include "pivotry/io/matrix.hpp"
#include "pivotry/io/sparse.hpp"

namespace pivotry::fuzz {
namespace {

using io::Dtype;

void read_dense(const std::string& path, std::size_t size) {
  const std::array<std::optional<Dtype>, 3> types = {std::nullopt, Dtype::c64, Dtype::c128};
  const io::ReadOptions options = {types.at(size % 3), io::Batches::allowed, size % 2 == 0};
  std::visit(
      [](const auto& a) {
        require(std::ssize(a.entries) == a.rows * a.columns * a.batch_count.value_or(1),
                "the entries fill the shape");
      },
      io::read_matrix({path, kMemoryLimit}, options));
}

void read_sparse(const std::string& path, std::size_t size) {
  const std::array<std::optional<Dtype>, 3> types = {std::nullopt, Dtype::f32, Dtype::f64};
  core::require_valid(io::read_sparse({path, kMemoryLimit}, types.at(size % 3), 1).pattern());
}

void read_words(const std::string& path, std::size_t /*size*/) {
  const io::WordBlock block = io::read_words({path, kMemoryLimit});
  require(std::ssize(block.words) == block.rows * block.width(), "the words fill the shape");
}

}  // namespace

void add_matrix_parsers(Parsers& parsers) {
  const std::string banner = "%%MatrixMarket matrix ";
  const std::vector<std::string> real_market = {
      banner + "coordinate real general\n% A comment\n2 3 3\n1 1 1\n2 3 -2.5e1\n2 3 1D3\n",
      banner + "coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n",
      banner + "array integer skew-symmetric\n3 3\n1\n2\n-3\n"};
  std::vector<std::string> market = real_market;
  market.push_back(banner + "coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 .5 -1\n");
  const std::string table = "Title\r\n,a,\"b \"\"c\"\"\"\r\nx,+1,.5\r\ny,1D3,-2e-1\r\n";
  const std::string doubles = test::bytes_of<double>({1, 2, 3, 4});
  const test::Sets sets = test::random_sets(20, 18, 4);

  parsers.push_back({"table",
                     from_file(".csv", read_dense),
                     {table, test::ascii_as_utf16(table), "\xEF\xBB\xBF# A comment\n1,5;2\n3;4,25",
                      "(1+2j)\t3i\r-1\t2-1e3j\r"}});
  parsers.push_back({"gzip",
                     from_file(".csv.gz", read_dense),
                     {test::gzip(table), test::gzip("1 2\n") + test::gzip("3 4\n")}});
  parsers.push_back({"matrix_market", from_file(".mtx", read_dense), market});
  parsers.push_back(
      {"npy",
       from_file(".npy", read_dense),
       {test::npy("<f8", "(2, 2)", doubles, "True"), test::npy("<c16", "(2, 1, 1)", doubles),
        test::npy(">i2", "(3,)", test::words(2, {1, 2, 3}, '>')),
        test::npy("<f2", "(1, 1)", test::words(2, {0x3c00}))}});
  parsers.push_back({"sparse_matrix_market", from_file(".mtx", read_sparse), real_market});
  parsers.push_back({"msieve",
                     from_file(".mat", read_sparse),
                     {test::msieve_bytes(sets, 18), test::msieve_bytes(sets, 18, 5)}});
  parsers.push_back({"cado", from_file(".sparse.bin", read_sparse), {test::cado_bytes(sets)}});
  parsers.push_back(
      {"bits",
       from_file(".txt", read_sparse),
       {"3 2\n2 2\n1 2 1\n2 2\n1 0\n1 2\n2 0\n1 2\n2 3\n", "# H\n110\n011\n", "1,0\n0,1\n",
        test::npy("|u1", "(2, 2)", test::words(1, {1, 0, 1, 1}), "True")}});
  parsers.push_back({"words",
                     from_file(".dep", read_words),
                     {doubles, test::npy("<u8", "(2, 2)", doubles), "1 0 1\n0 1 1\n",
                      banner + "coordinate pattern general\n2 70 2\n1 1\n2 70\n"}});
}

}  // namespace pivotry::fuzz
