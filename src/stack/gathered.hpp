// Some items of a job, side by side as a job of their own.
#pragma once

#include <span>

#include "stack/job.hpp"

namespace pivotry::stack {

/// For a job that the batched calls can do.
template <class T>
class Gathered {
 public:
  Gathered(core::Backend& backend, const Job<T>& whole, std::span<const Index> items)
      : arrays_(backend, whole.a.memory()), whole_(whole), job_(whole), items_(items) {
    const BatchView<T> a = gather(whole.a);
    job_.start = job_.a = a;
    if (whole.has_matrices()) job_.start = job_.x = whole.solves() ? gather(whole.start) : a;
    const auto make_room = [&]<class U>(U*& array) {
      if (array != nullptr) array = arrays_.allocate<U>(a.count());
    };
    make_room(job_.values);
    make_room(job_.phases);
    make_room(job_.log_abs);
  }

  [[nodiscard]] const Job<T>& job() const { return job_; }

  void put_back() {
    const auto scatter = [&](auto* all, auto* some, Index each = 1) {
      if (all != nullptr) arrays_.move_items(items_, each, all, some, true);
    };
    scatter(whole_.x.data(), job_.x.data(), whole_.answer_entries());
    scatter(whole_.values, job_.values);
    scatter(whole_.phases, job_.phases);
    scatter(whole_.log_abs, job_.log_abs);
  }

 private:
  BatchView<T> gather(BatchView<const T> all) {
    const Index each = all.rows() * all.columns();
    T* const some = arrays_.allocate<T>(std::ssize(items_) * each);
    arrays_.move_items(items_, each, const_cast<T*>(all.data()), some, false);
    return {some, std::ssize(items_), all.rows(), all.columns(), all.layout(), all.memory()};
  }

  Arrays arrays_;
  const Job<T>& whole_;
  Job<T> job_;
  std::span<const Index> items_;
};

}  // namespace pivotry::stack
