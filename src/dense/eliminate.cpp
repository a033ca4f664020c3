// Right-looking elimination with a look-ahead of one panel, and recursive panels.
//
// Toledo, "Locality of reference in LU decomposition with partial pivoting", 1997.
#include "dense/eliminate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/scalar_types.hpp"

namespace pivotry::dense {
namespace {

template <class T>
PivotRecord<T> record(const std::vector<Pivot<T>>& pivots) {
  PivotRecord<T> result;
  result.order.resize(pivots.size());
  std::iota(result.order.begin(), result.order.end(), 0);
  result.exchanges.reserve(pivots.size());
  result.values.reserve(pivots.size());
  for (int step = 0; const auto& [value, row] : pivots) {
    std::swap(result.order[step], result.order[row]);
    result.odd_exchanges ^= row != step++;
    result.exchanges.push_back(row);
    result.values.push_back(value);
  }
  return result;
}

// Cholesky's form needs one row. Its inverse needs two, and is glad of as many as Gauss-Jordan's
// has.
template <class T>
Index scratch_rows(const Steps<T>& steps, Form form, Index n) {
  if (form == Form::cholesky)
    return std::max<Index>(2, std::min(n, steps.panel_width(Form::gauss_jordan, n)));
  return std::min(n, steps.panel_width(form, n));
}

template <class T>
bool is_positive(T pivot) {
  return core::real_part(pivot) > 0 && !core::is_negligible(pivot);
}

}  // namespace

template <class T>
bool PivotRecord<T>::are_positive() const {
  return std::ranges::all_of(values, is_positive<T>);
}

template <class T>
bool PivotRecord<T>::has_negligible() const {
  return std::ranges::any_of(values, core::is_negligible<T>);
}

// Entries start below 2. The growth factor is about √n for random matrices, and up to n for
// orthogonal ones.
template <class T>
bool PivotRecord<T>::grew() const {
  const double usual = 30 * static_cast<double>(values.size());
  return !std::ranges::all_of(values, [usual](T value) { return core::magnitude(value) <= usual; });
}

template <class T>
Elimination<T>::Elimination(Steps<T>& steps, Form form, Block<T> a)
    : steps_(steps),
      form_(form),
      a_(a),
      pivots_(steps.backend(), a.rows),
      pivot_rows_(steps.backend(), scratch_rows(steps, form, a.rows), a.columns) {}

template <class T>
double Elimination<T>::scratch_bytes(const Steps<T>& steps, Form form, Index n) {
  return core::MatrixBuffer<T>::bytes(scratch_rows(steps, form, n), n);
}

// A panel is a chain of short dependent steps that leaves most of the device idle, and an update is
// one large product. So the next panel's columns are updated first, and that panel is eliminated
// while the other columns are updated.
template <class T>
PivotRecord<T> Elimination<T>::run(const Progress& progress) {
  const Index n = a_.rows;
  const auto room = form_ == Form::gauss_jordan ? steps_.reserve_for_updates(n) : nullptr;
  const Index width = steps_.panel_width(form_, n);
  Range panel = Range{0, n}.head(width);
  eliminate(panel);
  while (!panel.empty()) {
    if (has_failed(panel)) return record(first_pivots(panel.last));
    const Range next = Range{panel.last, n}.head(width);
    apply(panel, next);
    steps_.backend().overlap([&] { eliminate(next); },
                             [&] {
                               apply(panel, {next.last, a_.columns});
                               apply(panel, {0, panel.first});
                             });
    steps_.backend().report(progress, fraction_done(panel.last));
    panel = next;
  }
  return record(pivots_.to_host());
}

// Eliminates a panel within its own columns, by halves, so that most of its work is products too.
template <class T>
void Elimination<T>::eliminate(Range panel) {
  if (panel.empty()) return;
  const bool is_hermitian = form_ == Form::cholesky;
  const Index leaf = is_hermitian
                         ? steps_.hermitian_leaf_width(a_.rows)
                         : steps_.leaf_width(a_.rows - (form_ == Form::lu ? panel.first : 0));
  if (panel.size() <= leaf) {
    is_hermitian ? eliminate_hermitian_leaf(panel)
                 : steps_.eliminate_leaf(form_, a_, panel, pivots_.data(), scratch());
    return;
  }
  const Range left = panel.head(core::round_up(panel.size() / 2, leaf));
  const Range right{left.last, panel.last};
  eliminate(left);
  apply(left, right);
  eliminate(right);
  apply(right, left);
}

// Does to the target columns what eliminating `panel` did to its own.
template <class T>
void Elimination<T>::apply(Range panel, Range targets) {
  if (targets.empty()) return;
  if (form_ == Form::cholesky) return apply_hermitian(panel, targets);
  const Range all{0, a_.rows};
  const Block<T> pivot_rows = scratch()({0, panel.size()}, targets);
  steps_.extract_pivot_rows(a_(all, targets), panel, pivots_.data(), pivot_rows);

  if (form_ == Form::gauss_jordan) {
    // The tall panel holds the transformation's columns, and its other columns are the identity's.
    // Forming it by elimination keeps XA − I small. The textbook's way, which multiplies the pivot
    // rows by the inverted diagonal block first, does not.
    steps_.update(a_(all, panel), pivot_rows, a_(all, targets));
    return;
  }

  // To the right, U₁₂ = L₁₁⁻¹·A₁₂ and A₂₂ −= L₂₁·U₁₂. To the left, L only has its rows exchanged.
  if (targets.first >= panel.last) {
    const Range below{panel.last, a_.rows};
    steps_.solve_triangular(core::Triangle::unit_lower, core::Operation::none, a_(panel, panel),
                            pivot_rows);
    steps_.multiply_add(-1, a_(below, panel), pivot_rows, a_(below, targets));
  }
  steps_.copy({{pivot_rows}}, nullptr, {a_(panel, targets)});
}

// As LU with no exchanges, but by rows, since L₂₁ mirrors U₁₂. A leaf finishes its own.
template <class T>
void Elimination<T>::eliminate_hermitian_leaf(Range leaf) {
  steps_.eliminate_hermitian_leaf(a_, leaf, pivots_.data(), scratch().data);
  const Range right{leaf.last, a_.columns};
  if (right.empty()) return;
  const Range below{leaf.last, a_.rows};
  steps_.solve_triangular(core::Triangle::unit_lower, core::Operation::none, a_(leaf, leaf),
                          a_(leaf, right));
  steps_.for_each_entry(
      MirrorMultipliers<T>{a_(below, leaf), a_(leaf, below), scratch().data + leaf.first});
}

// Updates the target rows from the diagonal on, which halves the work. It goes by bands, whose
// needless corners add a few percent.
template <class T>
void Elimination<T>::apply_hermitian(Range panel, Range targets) {
  if (targets.first < panel.last) return;
  const Index last = std::min(targets.last, a_.rows);
  // A GPU is short of launches before it is of arithmetic.
  const Index height = steps_.backend().memory() == Memory::host
                           ? std::max<Index>(64, core::round_up(a_.rows / 16, 32))
                           : 1024;
  for (Index first = targets.first; first < last;) {
    const Range band = Range{first, last}.head(height);
    const Range right{first, a_.columns};
    steps_.multiply_add(-1, a_(band, panel), a_(panel, right), a_(band, right));
    first = band.last;
  }
}

template <class T>
std::vector<Pivot<T>> Elimination<T>::first_pivots(Index count) const {
  std::vector<Pivot<T>> pivots(count);
  const std::size_t bytes = count * sizeof(Pivot<T>);
  steps_.backend().copy({pivots.data(), bytes, pivots_.data(), bytes, bytes, 1});
  return pivots;
}

// Asking stalls a GPU, so it is asked once. Most matrices that fail do so early.
template <class T>
bool Elimination<T>::has_failed(Range panel) const {
  if (form_ != Form::cholesky || (steps_.backend().memory() != Memory::host && panel.first > 0))
    return false;
  return !std::ranges::all_of(first_pivots(panel.last), is_positive<T>, &Pivot<T>::value);
}

template <class T>
double Elimination<T>::fraction_done(Index columns) const {
  const double share = static_cast<double>(columns) / static_cast<double>(a_.rows);
  return form_ == Form::gauss_jordan ? share : 1 - std::pow(1 - share, 3);
}

#define PIVOTRY_INSTANTIATE(T)    \
  template struct PivotRecord<T>; \
  template class Elimination<T>;
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::dense
