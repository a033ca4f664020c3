// Some models of a batch and the room for their answers, as host code and kernels read them.
#pragma once

#include <cmath>

#include "core/host_device.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::lp::batch {

/// Marks an item that is left to the full solver.
inline constexpr Status kLeft = Status::check_failed;

/// A list of `size` entries for each item. With a step of 0 they share one.
template <class T>
struct Lists {
  /// Null if the caller gave none.
  PIVOTRY_HOST_DEVICE T* operator[](Index item) const {
    return data == nullptr ? nullptr : data + item * step;
  }

  T* data = nullptr;
  Index size = 0;
  Index step = 0;
  Memory memory = Memory::host;
};

struct Task {
  template <class Visit>
  void for_each_input(Visit visit) {
    for (auto* const lists :
         {&matrix, &costs, &row_lower, &row_upper, &column_lower, &column_upper, &constant})
      visit(*lists);
  }

  template <class Visit>
  void for_each_output(Visit visit) {
    for (auto* const lists : {&objective, &x, &activities, &duals, &reduced_costs, &farkas, &ray})
      visit(*lists);
    visit(status);
    visit(basis);
    visit(iterations);
    visit(accuracy);
  }

  Index count = 0;
  int rows = 0;
  int columns = 0;
  Layout layout = Layout::row_major;
  Sense sense = Sense::minimize;
  Epsilons epsilons;
  Tolerances tolerances;

  Lists<const double> matrix;
  Lists<const double> costs;
  Lists<const double> row_lower;
  Lists<const double> row_upper;
  Lists<const double> column_lower;
  Lists<const double> column_upper;
  Lists<const double> constant;

  Lists<Status> status;
  Lists<double> objective;
  Lists<double> x;
  Lists<double> activities;
  Lists<double> duals;
  Lists<double> reduced_costs;
  Lists<double> farkas;
  Lists<double> ray;
  Lists<Place> basis;
  Lists<Index> iterations;
  Lists<Accuracy> accuracy;
};

/// One model as it was given, but always to be minimised. Its variables are the columns and then
/// the rows' activities.
class Item {
 public:
  PIVOTRY_HOST_DEVICE Item(const Task& task, Index index) : task_(task), index_(index) {}

  [[nodiscard]] PIVOTRY_HOST_DEVICE const Task& task() const { return task_; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE Index index() const { return index_; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int rows() const { return task_.rows; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int columns() const { return task_.columns; }
  [[nodiscard]] PIVOTRY_HOST_DEVICE int variables() const { return rows() + columns(); }
  [[nodiscard]] PIVOTRY_HOST_DEVICE double sense() const {
    return task_.sense == Sense::minimize ? 1 : -1;
  }

  [[nodiscard]] PIVOTRY_HOST_DEVICE double operator()(int i, int j) const {
    const bool by_rows = task_.layout == Layout::row_major;
    return task_.matrix.data[index_ * task_.matrix.step +
                             (i * (by_rows ? columns() : 1) + j * (by_rows ? 1 : rows()))];
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE double cost(int j) const {
    return j < columns() ? sense() * task_.costs[index_][j] : 0;
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE double lower(int j) const {
    return j < columns() ? entry(task_.column_lower, j, 0)
                         : entry(task_.row_lower, j - columns(), -HUGE_VAL);
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE double upper(int j) const {
    return j < columns() ? entry(task_.column_upper, j, HUGE_VAL)
                         : entry(task_.row_upper, j - columns(), HUGE_VAL);
  }
  [[nodiscard]] PIVOTRY_HOST_DEVICE double constant() const { return entry(task_.constant, 0, 0); }

 private:
  [[nodiscard]] PIVOTRY_HOST_DEVICE double entry(const Lists<const double>& lists, int at,
                                                 double usual) const {
    return lists.data == nullptr ? usual : lists[index_][at];
  }

  const Task& task_;
  Index index_;
};

}  // namespace pivotry::lp::batch
