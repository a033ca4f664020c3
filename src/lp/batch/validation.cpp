#include "lp/batch/validation.hpp"

#include <fmt/format.h>

#include <limits>
#include <vector>

#include "core/overlap.hpp"
#include "core/staging.hpp"
#include "lp/model/validated_model.hpp"
#include "lp/simplex/basis_form.hpp"

namespace pivotry::lp::batch {
namespace {

class Door {
 public:
  Door(core::Backend& backend, const BatchModel& models) : backend_(backend), models_(models) {}

  Lists<const double> input(std::span<const double> list, Index size, std::string_view name) {
    if (!list.empty() && std::ssize(list) != size && std::ssize(list) != models_.count * size) {
      throw UsageError(
          fmt::format("{} must have {} entries, or as many for each of {} models, but has {}", name,
                      size, models_.count, list.size()));
    }
    return lists_of(list, size, std::ssize(list) == size ? 0 : size);
  }

  template <class T>
  Lists<T> output(std::span<T> list, Index size, std::string_view name) {
    if (!list.empty() && std::ssize(list) != models_.count * size) {
      throw UsageError(fmt::format("{} must have {} entries for each of {} models, but has {}",
                                   name, size, models_.count, list.size()));
    }
    return lists_of(list, size, size);
  }

 private:
  template <class T>
  Lists<T> lists_of(std::span<T> list, Index size, Index step) {
    if (!list.empty() && models_.memory == Memory::device)
      backend_.require_device_pointer(list.data(), sizeof(T));
    return {list.empty() ? nullptr : list.data(), size, step, models_.memory};
  }

  core::Backend& backend_;
  const BatchModel& models_;
};

void take_matrix(core::Backend& backend, const BatchModel& models, Task& task) {
  Shape shape;
  if (const auto* const dense = std::get_if<BatchView<const double>>(&models.matrix)) {
    if (dense->count() != 1 && dense->count() != models.count) {
      throw UsageError(
          fmt::format("there are {} matrices for {} models", dense->count(), models.count));
    }
    if (dense->count() > 0) core::require_valid(backend, (*dense)[0], "the matrix");
    shape = {dense->rows(), dense->columns(), dense->rows() * dense->columns()};
    task.layout = dense->layout();
    task.matrix = {dense->data(), shape.nonzeros, dense->count() == 1 ? 0 : shape.nonzeros,
                   dense->memory()};
  } else {
    const auto& sparse = std::get<SparseView>(models.matrix);
    const std::vector<double> costs(std::max<Index>(sparse.pattern.columns, 0));
    shape = shape_of(ValidatedModel(backend, {sparse, costs}).model());
    task.matrix.size = shape.rows * shape.columns;
  }
  require_solvable_size(shape.rows, shape.columns);
  task.rows = static_cast<int>(shape.rows);
  task.columns = static_cast<int>(shape.columns);
}

// An output that lies on any other list would spoil items that are yet to be solved.
void require_apart(Task task) {
  std::vector<core::Footprint> taken;
  const auto footprint = [&](std::string_view name, const auto& lists) {
    const Index size = lists.data == nullptr ? 0 : (lists.step == 0 ? 1 : task.count) * lists.size;
    return core::Footprint::of(name, lists.data, size);
  };
  task.for_each_input([&](const auto& lists) { taken.push_back(footprint("the models", lists)); });
  task.for_each_output([&](const auto& lists) {
    const core::Footprint own = footprint("a list of the solutions", lists);
    for (const core::Footprint& other : taken) core::require_disjoint({own, other});
    taken.push_back(own);
  });
}

}  // namespace

Task task_of(core::Backend& backend, const BatchModel& models, const BatchSolutions& solutions,
             const Tolerances& tolerances) {
  if (models.count < 0)
    throw UsageError(fmt::format("a batch cannot have {} models", models.count));
  require_valid_scalars({.epsilons = models.epsilons});
  require_valid(tolerances);
  Task task;
  task.count = models.count;
  task.sense = models.sense;
  task.epsilons = models.epsilons;
  task.tolerances = tolerances;
  take_matrix(backend, models, task);
  const Index m = task.rows;
  const Index n = task.columns;
  if (task.count > 0 && ((n > 0 && models.costs.empty()) || solutions.status.empty()))
    throw UsageError("a batch needs costs, and room for its statuses");

  Door door(backend, models);
  task.costs = door.input(models.costs, n, "costs");
  task.row_lower = door.input(models.row_lower, m, "row_lower");
  task.row_upper = door.input(models.row_upper, m, "row_upper");
  task.column_lower = door.input(models.column_lower, n, "column_lower");
  task.column_upper = door.input(models.column_upper, n, "column_upper");
  task.constant = door.input(models.constant, 1, "constant");
  task.status = door.output(solutions.status, 1, "status");
  task.objective = door.output(solutions.objective, 1, "objective");
  task.x = door.output(solutions.x, n, "x");
  task.activities = door.output(solutions.activities, m, "activities");
  task.duals = door.output(solutions.duals, m, "duals");
  task.reduced_costs = door.output(solutions.reduced_costs, n, "reduced_costs");
  task.farkas = door.output(solutions.farkas, m, "farkas");
  task.ray = door.output(solutions.ray, n, "ray");
  task.basis = door.output(solutions.basis, n + m, "basis");
  task.iterations = door.output(solutions.iterations, 1, "iterations");
  task.accuracy = door.output(solutions.accuracy, 1, "accuracy");
  require_apart(task);
  return task;
}

}  // namespace pivotry::lp::batch
