// A thread makes a tile in a buffer of its own, which stays in its cache.
#include <omp.h>

#include <array>
#include <cmath>

#include "core/blas.hpp"
#include "lp/barrier/cpu/tasks.hpp"

namespace pivotry::lp::barrier::cpu {
namespace {

// Column-major.
struct Matrix {
  [[nodiscard]] Matrix at(int i, int j) const { return {data + i + Index{j} * stride, stride}; }
  [[nodiscard]] double* column(int j) const { return data + Index{j} * stride; }

  double* data;
  int stride;
};

// C += alpha·A·Bᵀ. Of a C on the diagonal only the lower triangle counts.
void add_product(int rows, int columns, int depth, double alpha, Matrix a, Matrix b, Matrix c) {
  constexpr int kWorthBlas = 512;
  constexpr int kWorthHalving = 64;
  if (rows * Index{columns} * depth < kWorthBlas) {
    for (int j = 0; j < columns; ++j) {
      for (int k = 0; k < depth; ++k) {
        const double factor = alpha * b.column(k)[j];
#pragma omp simd
        for (int i = 0; i < rows; ++i) c.column(j)[i] += factor * a.column(k)[i];
      }
    }
  } else if (a.data == b.data && columns > kWorthHalving) {
    const auto half = static_cast<int>(core::round_up(columns / 2, 16));
    add_product(half, half, depth, alpha, a, b, c);
    add_product(rows - half, half, depth, alpha, a.at(half, 0), b, c.at(half, 0));
    add_product(rows - half, columns - half, depth, alpha, a.at(half, 0), b.at(half, 0),
                c.at(half, half));
  } else {
    PIVOTRY_CBLAS_NAME(dgemm)(CblasColMajor, CblasNoTrans, CblasTrans, rows, columns, depth, alpha,
                              a.data, a.stride, b.data, b.stride, 1, c.data, c.stride);
  }
}

// C −= A·S·Bᵀ, over the columns from `first` to `last`, of which those before `negatives` are so.
void subtract_signed(int rows, int columns, int first, int last, int negatives, Matrix a, Matrix b,
                     Matrix c) {
  const int turn = std::clamp(negatives, first, last);
  if (first < turn) add_product(rows, columns, turn - first, 1, a.at(0, first), b.at(0, first), c);
  if (turn < last) add_product(rows, columns, last - turn, -1, a.at(0, turn), b.at(0, turn), c);
}

class TileMaker {
 public:
  TileMaker(const FactorView& view, const Task& task, double* buffer)
      : view_(view),
        task_(task),
        front_(view.fronts[task.front]),
        tile_(front_, task, view.width),
        own_{buffer, static_cast<int>(core::round_up(tile_.rows, 8))},
        factor_{view.factor + front_.factor_at, front_.size},
        diagonal_(tile_.is_diagonal() || tile_.pivots == 0 ? own_
                                                           : factor_.at(tile_.left, tile_.left)) {}

  void run() {
    load();
    await(view_.arrived(task_.front), front_.childrens_tasks);
    for (int at = 0; at < task_.pieces; ++at) add(view_.pieces[task_.pieces_at + at]);
    subtract_earlier();
    if (tile_.pivots > 0) {
      if (!tile_.is_diagonal()) await(view_.ready(front_, task_.column), task_.column + 1);
      eliminate(0, tile_.pivots);
      apply(0, tile_.pivots, tile_.columns);
    }
    store();
    if (tile_.pivots > 0) count_up(view_.ready(front_, task_.row));
    count_up(view_.finished(task_.front));
    if (front_.parent >= 0) count_up(view_.arrived(front_.parent));
  }

 private:
  [[nodiscard]] int first_row(int j) const { return tile_.is_diagonal() ? j : 0; }

  void load() {
    for (int j = 0; j < tile_.pivots; ++j) {
      std::copy_n(factor_.at(tile_.top, tile_.left + j).data, tile_.rows, own_.column(j));
      if (tile_.is_diagonal()) least_pivots_[j] = kLeastPivotShare * std::abs(own_.column(j)[j]);
    }
    std::fill(own_.column(tile_.pivots), own_.column(tile_.columns), 0.0);
  }

  void add(const Piece& piece) const {
    const std::uint8_t* const rows = view_.places + piece.rows_at;
    for (int j = 0; j < piece.columns; ++j) {
      const double* const from = view_.updates + piece.update_at + Index{j} * piece.stride;
      double* const to = own_.column(view_.places[piece.columns_at + j]);
      for (int i = first_row(j); i < piece.rows; ++i) to[rows[i]] += from[i];
    }
  }

  void subtract_earlier() const {
    for (int first = 0; first < tile_.earlier_pivots; first += view_.width) {
      await(view_.ready(front_, task_.row), first / view_.width + 1);
      await(view_.ready(front_, task_.column), first / view_.width + 1);
      subtract_signed(tile_.rows, tile_.columns, first,
                      std::min(first + view_.width, tile_.earlier_pivots), front_.negatives,
                      factor_.at(tile_.top, 0), factor_.at(tile_.left, 0), own_);
    }
  }

  // By halves, so that most of the work is products.
  void eliminate(int first, int last) const {
    if (last - first > 1) {
      const int middle = last - first > 8
                             ? first + static_cast<int>(core::round_up((last - first) / 2, 8))
                             : (first + last) / 2;
      eliminate(first, middle);
      apply(first, middle, last);
      eliminate(middle, last);
      return;
    }
    const double sign = front_.sign(tile_.left + first);
    double& inverse = diagonal_.column(first)[first];
    if (tile_.is_diagonal())
      inverse = sign * inverse > least_pivots_[first] ? 1 / std::sqrt(sign * inverse) : 0;
    const double factor = sign * inverse;
    for (int i = first_row(first + 1); i < tile_.rows; ++i) own_.column(first)[i] *= factor;
  }

  // The pivots from `first` to `last` update the columns from there to `end`.
  void apply(int first, int last, int end) const {
    const int top = first_row(last);
    if (last == end) return;
    subtract_signed(tile_.rows - top, end - last, first, last, front_.negatives - tile_.left,
                    own_.at(top, 0), diagonal_.at(last, 0), own_.at(top, last));
  }

  void store() const {
    if (tile_.pivots < tile_.columns && front_.after >= 0)
      await(view_.finished(front_.after), view_.fronts[front_.after].tasks);
    for (int j = 0; j < tile_.columns; ++j) {
      std::copy(own_.column(j) + first_row(j), own_.column(j) + tile_.rows,
                view_.column(front_, tile_.left + j) + tile_.top + first_row(j));
    }
  }

  const FactorView& view_;
  const Task& task_;
  const Front& front_;
  Tile tile_;
  Matrix own_;
  Matrix factor_;
  /// The tile that has this one's pivots.
  Matrix diagonal_;
  std::array<double, 256> least_pivots_;
};

}  // namespace

void factor(const FactorView& view, int threads, double* tiles,
            const std::function<bool()>& goes_on) {
  std::fill_n(view.counters, view.counter_count, 0);
  const std::unique_lock turn = core::take_blas_turn();
#pragma omp parallel num_threads(threads)
  {
    // A team of one would let the BLAS start its own.
    omp_set_num_threads(1);
    double* const buffer = tiles + Index{omp_get_thread_num()} * view.width * view.width;
    take_tasks(view.factoring, view.counters, [&](const Task& task) {
      TileMaker(view, task, buffer).run();
      // The tasks that have been taken wait for no others.
      if (omp_get_thread_num() == 0 && !goes_on())
        std::atomic_ref(*view.counters).store(view.factoring.batch_count);
    });
  }
}

}  // namespace pivotry::lp::barrier::cpu
