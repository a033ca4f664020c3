// Batches of linear programs, whose lists are packed arrays of any kind.
#include "bindings.hpp"
#include "call.hpp"
#include "lp_fields.hpp"
#include "pivotry/lp/batch.hpp"

namespace pivotry::python {
namespace {

// The arrays of a dictionary, which it holds while they are borrowed.
template <class Array>
class Borrowed {
 public:
  explicit Borrowed(nb::dict fields) : fields_(std::move(fields)) {}

  template <class T>
  std::span<T> list(const char* name) {
    const Array& array = arrays_.emplace_back(nb::cast<Array>(fields_[name]));
    if (array.itemsize() != sizeof(T)) throw UsageError("an array has the wrong type");
    return {static_cast<T*>(array.data()), array.size()};
  }

  [[nodiscard]] Memory memory() const { return memory_of(arrays_.front()); }

 private:
  nb::dict fields_;
  std::vector<Array> arrays_;
};

// Returns how many models the full solver took.
Index solve_batch(const Settings& settings, Index count, const nb::dict& fields,
                  const nb::dict& room, std::array<double, 2> tolerances) {
  Borrowed<Input> given(fields);
  Borrowed<Output> written(room);
  const lp::BatchSolutions solutions{written.list<Status>("status"),
                                     written.list<double>("objective"),
                                     written.list<double>("x"),
                                     written.list<double>("activities"),
                                     written.list<double>("duals"),
                                     written.list<double>("reduced_costs"),
                                     written.list<double>("farkas"),
                                     written.list<double>("ray"),
                                     written.list<lp::Place>("basis"),
                                     written.list<Index>("iterations"),
                                     written.list<lp::Accuracy>("accuracy")};
  lp::BatchModel models{.count = count,
                        .costs = given.list<const double>("costs"),
                        .row_lower = given.list<const double>("row_lower"),
                        .row_upper = given.list<const double>("row_upper"),
                        .column_lower = given.list<const double>("column_lower"),
                        .column_upper = given.list<const double>("column_upper"),
                        .constant = given.list<const double>("constant"),
                        .sense = sense_of(fields),
                        .epsilons = epsilons_of(fields["epsilons"]),
                        .memory = written.memory()};
  const auto matrix = nb::cast<MatrixArrays>(fields["matrix"]);
  if (const auto* const dense = std::get_if<Input>(&matrix)) {
    models.matrix = batch_of<const double>(*dense);
  } else {
    models.matrix = std::get<lp::SparseView>(view_of(matrix));
  }
  Call call(settings);
  const lp::BatchOptions options{{tolerances[0], tolerances[1]}, call.progress()};
  return call
      .run([&](Context& context) { return lp::solve_batch(context, models, solutions, options); })
      .solved_singly;
}

}  // namespace

void bind_lp_batch(nb::module_& module) {
  module.def("solve_lp_batch", solve_batch);
  module.def("status_name",
             [](std::uint8_t number) { return to_string(static_cast<Status>(number)); });
}

}  // namespace pivotry::python
