// The public products: the validation of their arguments.
#include <fmt/format.h>

#include <cstdint>
#include <functional>

#include "core/staging.hpp"
#include "gf2/matrix/prepared.hpp"
#include "pivotry/error.hpp"

namespace pivotry::gf2 {
namespace {

void require_block(MatrixView<const Word> block, Index rows, std::string_view name) {
  core::require_valid_shape(block, name);
  if (block.rows() != rows || !is_block_width(block.columns() * kWordBits)) {
    throw UsageError(fmt::format("{} is {}, but must have {} rows of 1, 2, 4 or 8 words", name,
                                 core::shape_of(block), rows));
  }
  const bool gapless = block.layout() == Layout::row_major ? block.stride() == block.columns()
                                                           : block.columns() == 1;
  if (!gapless) throw UsageError(fmt::format("{} must be row-major, with no gaps", name));
}

void require_apart(MatrixView<const Word> x, MatrixView<const Word> y) {
  const auto ends_before = [](MatrixView<const Word> a, MatrixView<const Word> b) {
    return a.rows() == 0 || std::less_equal()(a.data() + a.rows() * a.columns(), b.data());
  };
  if (!ends_before(x, y) && !ends_before(y, x)) throw UsageError("X and Y overlap");
}

void multiply(Context& context, const Prepared& a, bool transposed, MatrixView<const Word> x,
              MatrixView<Word> y) {
  core::Backend& backend = core::Backend::of(context);
  if (backend.device() != a.device()) {
    throw UsageError(fmt::format("a matrix on {} was given to a context on {}",
                                 to_string(a.device()), to_string(backend.device())));
  }
  require_block(x, transposed ? a.rows() : a.columns(), "X");
  require_block(y, transposed ? a.columns() : a.rows(), "Y");
  if (x.columns() != y.columns()) {
    throw UsageError(
        fmt::format("X has {} words in a row, but Y has {}", x.columns(), y.columns()));
  }
  require_apart(x, y);

  const auto job = [&] {
    core::require_valid<Word>(backend, x, "X");
    core::require_valid<Word>(backend, y, "Y");
    const core::Staged<const Word> from(backend, x);
    const core::Staged<Word> to(backend, y, core::Contents::discarded);
    std::invoke(transposed ? &Prepared::multiply_transposed : &Prepared::multiply, a,
                *make_steps(backend), packed(from.operand().stored.data, x.rows(), x.columns()),
                packed(to.operand().stored.data, y.rows(), y.columns()));
    to.write_back();
  };
  if (x.memory() == Memory::device && y.memory() == Memory::device) {
    backend.enqueue(job);
  } else {
    backend.run(job);
  }
}

}  // namespace

void require_block_width(int bits) {
  if (is_block_width(bits)) return;
  throw UsageError(fmt::format("a block has 64, 128, 256 or 512 bits, not {}", bits));
}

Matrix::Matrix(Context& context, const SparsePattern& pattern, const MatrixOptions& options)
    : prepared_(Prepared::share(context, pattern, options)) {}

Index Matrix::rows() const {
  return Prepared::of(*this).rows();
}

Index Matrix::columns() const {
  return Prepared::of(*this).columns();
}

std::shared_ptr<const Prepared> Prepared::share(Context& context, const SparsePattern& pattern,
                                                const MatrixOptions& options) {
  require_block_width(options.block_bits);
  core::Backend& backend = core::Backend::of(context);
  std::unique_ptr<const Prepared> prepared;
  backend.run([&] {
    core::require_valid(pattern);
    prepared = std::make_unique<Prepared>(backend, pattern, Purpose{options.block_bits / kWordBits},
                                          Tuning());
  });
  return {prepared.release(), [owner = backend.shared_from_this()](const Prepared* last) {
            owner->finish_enqueued();
            delete last;
          }};
}

const Prepared& Prepared::of(const Matrix& matrix) {
  if (!matrix.prepared_) throw UsageError("the matrix was moved from");
  return *matrix.prepared_;
}

void multiply(Context& context, const Matrix& a, MatrixView<const Word> x, MatrixView<Word> y) {
  multiply(context, Prepared::of(a), false, x, y);
}

void multiply_transposed(Context& context, const Matrix& a, MatrixView<const Word> x,
                         MatrixView<Word> y) {
  multiply(context, Prepared::of(a), true, x, y);
}

}  // namespace pivotry::gf2
