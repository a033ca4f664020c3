// Substitution with a sparse Cholesky factor: y = L⁻¹·b up the tree, and x = L⁻ᵀ·S·y down it. A
// task takes the unknowns of one tile.
#include <omp.h>

#include <array>
#include <span>

#include "core/blas.hpp"
#include "lp/barrier/cpu/tasks.hpp"

namespace pivotry::lp::barrier::cpu {
namespace {

constexpr int kWorthBlas = 256;
using Part = std::array<double, 256>;

// y −= A·x, for a column-major A.
void subtract_product(int rows, int columns, const double* a, int stride, const double* x,
                      double* y) {
  if (rows * columns >= kWorthBlas) {
    PIVOTRY_CBLAS_NAME(dgemv)(CblasColMajor, CblasNoTrans, rows, columns, -1, a, stride, x, 1, 1, y,
                              1);
    return;
  }
  for (int j = 0; j < columns; ++j, a += stride) {
#pragma omp simd
    for (int i = 0; i < rows; ++i) y[i] -= a[i] * x[j];
  }
}

// y −= Aᵀ·x.
void subtract_transposed(int rows, int columns, const double* a, int stride, const double* x,
                         double* y) {
  if (rows * columns >= kWorthBlas) {
    PIVOTRY_CBLAS_NAME(dgemv)(CblasColMajor, CblasTrans, rows, columns, -1, a, stride, x, 1, 1, y,
                              1);
    return;
  }
  for (int j = 0; j < columns; ++j, a += stride) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < rows; ++i) sum += a[i] * x[i];
    y[j] -= sum;
  }
}

// The columns of a diagonal tile that are substituted between two products.
constexpr int kBand = 16;

void go_forward(const FactorView& view, const Task& task, const double* b) {
  const Front& front = view.fronts[task.front];
  const Tile tile(front, task, view.width);
  const double* const rows = view.factor + front.factor_at + tile.top;
  double* const y = view.scratch + front.first;
  double* const carried = view.scratch + view.unknowns;
  Part t;
  for (int i = 0; i < tile.rows; ++i) t[i] = i < tile.pivots ? b[front.first + tile.top + i] : 0;
  await(view.arrived(task.front), front.childrens_diagonals);
  for (const Piece& piece : std::span(view.pieces + task.pieces_at, task.pieces)) {
    for (int at = piece.rows_at; at < piece.rows_at + piece.rows; ++at)
      t[view.places[at]] += carried[at];
  }
  for (int first = 0; first < tile.earlier_pivots; first += view.width) {
    await(view.finished(task.front), first / view.width + 1);
    subtract_product(tile.rows, std::min(view.width, tile.earlier_pivots - first),
                     rows + Index{first} * front.size, front.size, y + first, t.data());
  }
  for (int first = 0; first < tile.pivots; first += kBand) {
    const int last = std::min(first + kBand, tile.pivots);
    for (int j = first; j < last; ++j) {
      const double* const column = rows + Index{tile.left + j} * front.size;
      const double known = y[tile.left + j] = t[j] *= column[j];
      for (int i = j + 1; i < last; ++i) t[i] -= column[i] * known;
    }
    subtract_product(tile.rows - last, last - first,
                     rows + Index{tile.left + first} * front.size + last, front.size,
                     t.data() + first, t.data() + last);
  }
  for (int i = tile.pivots; i < tile.rows; ++i)
    carried[front.rows_at + tile.top + i - front.pivots] = t[i];
  if (tile.pivots > 0) count_up(view.finished(task.front));
  if (front.parent >= 0) count_up(view.arrived(front.parent));
}

// A front's count of finished tasks goes on from where the forward ones left it.
void go_backward(const FactorView& view, const Task& task, double* x) {
  const auto pivot_tiles = [&](int front) {
    return static_cast<int>(core::divide_up(view.fronts[front].pivots, view.width));
  };
  const Front& front = view.fronts[task.front];
  const Tile tile(front, task, view.width);
  const double* const columns = view.column(front, tile.left);
  const int tiles = pivot_tiles(task.front);
  await(view.finished(task.front), tiles);
  if (front.parent >= 0) await(view.finished(front.parent), 2 * pivot_tiles(front.parent));
  Part t;
  for (int j = 0; j < tile.pivots; ++j)
    t[j] = front.sign(tile.left + j) * view.scratch[front.first + tile.left + j];
  Part gathered;
  for (int top = front.pivots; top < front.size; top += view.width) {
    const int count = std::min(view.width, front.size - top);
    for (int i = 0; i < count; ++i) gathered[i] = x[view.unknown(front, top + i)];
    subtract_transposed(count, tile.pivots, columns + top, front.size, gathered.data(), t.data());
  }
  for (int row = tiles - 1; row > task.column; --row) {
    const int top = row * view.width;
    await(view.finished(task.front), 2 * tiles - row);
    subtract_transposed(std::min(view.width, front.pivots - top), tile.pivots, columns + top,
                        front.size, x + front.first + top, t.data());
  }
  for (int last = tile.pivots; last > 0; last -= kBand) {
    const int first = std::max(last - kBand, 0);
    subtract_transposed(tile.pivots - last, last - first,
                        columns + Index{first} * front.size + tile.top + last, front.size,
                        t.data() + last, t.data() + first);
    for (int j = last - 1; j >= first; --j) {
      const double* const column = columns + Index{j} * front.size + tile.top;
      double rest = t[j];
      for (int i = last - 1; i > j; --i) rest -= column[i] * t[i];
      x[front.first + tile.left + j] = t[j] = rest * column[j];
    }
  }
  count_up(view.finished(task.front));
}

}  // namespace

void solve(const FactorView& view, int threads, const double* b, double* x) {
  std::fill_n(view.counters, view.counter_count, 0);
  const std::unique_lock turn = core::take_blas_turn();
#pragma omp parallel num_threads(threads)
  {
    omp_set_num_threads(1);
    take_tasks(view.forward, view.counters, [&](const Task& task) { go_forward(view, task, b); });
    take_tasks(view.backward, view.counters + 1,
               [&](const Task& task) { go_backward(view, task, x); });
  }
}

}  // namespace pivotry::lp::barrier::cpu
