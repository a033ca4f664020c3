// The public batched calls: their arguments are validated and become a Task.
#include "pivotry/batched.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "batched/cpu/screened.hpp"
#include "batched/joint.hpp"
#include "batched/run.hpp"
#include "core/scalar_types.hpp"
#include "pivotry/error.hpp"

namespace pivotry::batched {
namespace {

template <class T>
std::string shape_of(BatchView<const T> batch) {
  return fmt::format("{} of {} by {}", batch.count(), batch.rows(), batch.columns());
}

template <class T>
class Call {
 public:
  Call(Operation operation, BatchView<const T> a) : a_(a) {
    arrays_.reserve(6);
    task_.operation = operation;
    task_.count = a.count();
    task_.a = stack("the matrices", a);
    if (a.rows() != a.columns()) {
      throw UsageError(fmt::format("the matrices must be square, but are {}", shape_of(a)));
    }
  }

  // The inverses, the factors or the right-hand sides.
  void add_matrices(std::string_view name, BatchView<T> x) {
    const bool solving = task_.operation == Operation::solve;
    if (x.count() != a_.count() || x.rows() != a_.rows() || (!solving && x.columns() != x.rows())) {
      throw UsageError(
          fmt::format("the matrices are {}, but {} are {}", shape_of(a_), name, shape_of(x)));
    }
    if (x.memory() != a_.memory()) {
      throw UsageError(fmt::format("the matrices and {} must be in the same memory", name));
    }
    if (!solving && x.data() == a_.data()) arrays_.clear();  // In place: x stands for both.
    const Stack<const T> valid = stack(name, x);
    task_.x = {x.data(), valid.rows, valid.columns, valid.column_major};
  }

  void add_values(std::string_view name, std::span<T> values) { task_.values = each(name, values); }
  void add_logarithms(std::span<double> log_abs) { task_.log_abs = each("log_abs", log_abs); }

  void run(Context& context, const Findings& findings, const Options& options) {
    if (!options.check && !(findings.rcond.empty() && findings.residual.empty())) {
      throw UsageError("rcond and residual are found only by a call that checks");
    }
    task_.keep_singular = options.keep_singular;
    if (task_.operation == Operation::inverse) task_.side = options.side;
    task_.status = each("status", findings.status);
    if (!findings.rcond.empty()) task_.rcond = each("rcond", findings.rcond);
    if (!findings.residual.empty()) task_.residual = each("residual", findings.residual);

    core::Backend& backend = core::Backend::of(context);
    const auto job = [&] {
      if (a_.memory() == Memory::device) {
        for (const Array& array : arrays_)
          backend.require_device_pointer(array.data, array.entry_bytes);
      }
      if (task_.count == 0) return;
      const bool needs_figures =
          task_.residual != nullptr || (task_.rcond != nullptr && options.rcond_if_ok);
      const bool may_screen = options.check && !needs_figures && !backend.device().is_cuda();
      if (may_screen && cpu::run_screened(backend, task_)) return;
      batched::run(backend, *make_steps<T>(backend), task_, a_.memory(), options.check);
    };
    if (a_.memory() == Memory::device) {
      backend.enqueue(job);
    } else {
      backend.run(job);
    }
  }

 private:
  struct Array {
    std::string_view name;
    const void* data;
    std::size_t entry_bytes;
    std::size_t bytes;
  };

  Stack<const T> stack(std::string_view name, BatchView<const T> batch) {
    constexpr Index kMostEntries = Index{1} << 30;
    const Index rows = batch.rows();
    const Index columns = batch.columns();
    if (batch.count() < 0 || rows < 0 || columns < 0) {
      throw UsageError(fmt::format("{} have the negative shape {}", name, shape_of(batch)));
    }
    if (rows > kMostEntries || columns > kMostEntries || rows * columns > kMostEntries) {
      throw UsageError(fmt::format("{} are {}, but a matrix of a batch has at most {} entries",
                                   name, shape_of(batch), kMostEntries));
    }
    add_array({name, batch.data(), sizeof(T), sizeof(T) * batch.count() * rows * columns});
    return {batch.data(), static_cast<int>(rows), static_cast<int>(columns),
            batch.layout() == Layout::column_major};
  }

  template <class U>
  U* each(std::string_view name, std::span<U> elements) {
    if (std::ssize(elements) != a_.count()) {
      throw UsageError(fmt::format("there are {} matrices, but {} has {} elements", a_.count(),
                                   name, elements.size()));
    }
    add_array({name, elements.data(), sizeof(U), elements.size_bytes()});
    return elements.data();
  }

  void add_array(const Array& array) {
    if (array.bytes == 0) return;
    if (array.data == nullptr) throw UsageError(fmt::format("a null pointer for {}", array.name));
    const auto begin = reinterpret_cast<std::uintptr_t>(array.data);
    for (const Array& other : arrays_) {
      const auto other_begin = reinterpret_cast<std::uintptr_t>(other.data);
      if (begin < other_begin + other.bytes && other_begin < begin + array.bytes) {
        throw UsageError(fmt::format("{} and {} overlap", other.name, array.name));
      }
    }
    arrays_.push_back(array);
  }

  BatchView<const T> a_;
  Task<T> task_;
  std::vector<Array> arrays_;
};

}  // namespace

template <Scalar T>
void det(Context& context, BatchView<const T> a, std::span<std::type_identity_t<T>> values,
         const Findings& findings, const Options& options) {
  Call<T> call(Operation::determinant, a);
  call.add_values("values", values);
  call.run(context, findings, options);
}

template <Scalar T>
void slogdet(Context& context, BatchView<const T> a, std::span<std::type_identity_t<T>> phases,
             std::span<double> log_abs, const Findings& findings, const Options& options) {
  Call<T> call(Operation::determinant, a);
  call.add_values("phases", phases);
  call.add_logarithms(log_abs);
  call.run(context, findings, options);
}

template <Scalar T>
void inv(Context& context, BatchView<const T> a, BatchView<T> x, const Findings& findings,
         const Options& options) {
  Call<T> call(Operation::inverse, a);
  call.add_matrices("the inverses", x);
  call.run(context, findings, options);
}

template <class T>
void inv_slogdet(Context& context, BatchView<const T> a, BatchView<T> x, std::span<T> phases,
                 std::span<double> log_abs, const Findings& findings, const Options& options) {
  Call<T> call(Operation::inverse, a);
  call.add_matrices("the inverses", x);
  call.add_values("phases", phases);
  call.add_logarithms(log_abs);
  call.run(context, findings, options);
}

template <Scalar T>
void solve(Context& context, BatchView<const T> a, BatchView<T> b, const Findings& findings,
           const Options& options) {
  Call<T> call(Operation::solve, a);
  call.add_matrices("the right-hand sides", b);
  call.run(context, findings, options);
}

template <Scalar T>
void cholesky(Context& context, BatchView<const T> a, BatchView<T> l, std::span<Status> status) {
  Call<T> call(Operation::cholesky, a);
  call.add_matrices("the factors", l);
  call.run(context, {status}, {.check = false});
}

#define PIVOTRY_INSTANTIATE(T)                                                                    \
  template void det(Context&, BatchView<const T>, std::span<T>, const Findings&, const Options&); \
  template void slogdet(Context&, BatchView<const T>, std::span<T>, std::span<double>,            \
                        const Findings&, const Options&);                                         \
  template void inv(Context&, BatchView<const T>, BatchView<T>, const Findings&, const Options&); \
  template void inv_slogdet(Context&, BatchView<const T>, BatchView<T>, std::span<T>,             \
                            std::span<double>, const Findings&, const Options&);                  \
  template void solve(Context&, BatchView<const T>, BatchView<T>, const Findings&,                \
                      const Options&);                                                            \
  template void cholesky(Context&, BatchView<const T>, BatchView<T>, std::span<Status>);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::batched
