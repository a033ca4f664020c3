#include "stack_job.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include "batched/survey.hpp"
#include "core/backend.hpp"
#include "core/buffer.hpp"
#include "core/scalar.hpp"
#include "core/scalar_types.hpp"
#include "pivotry/error.hpp"

namespace pivotry::python {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

template <class T>
BatchView<T> items_of(BatchView<T> batch, Index first, Index count) {
  return {batch[first].data(), count,          batch.rows(),
          batch.columns(),     batch.layout(), batch.memory()};
}

template <class T>
class Walk {
 public:
  Walk(Context& context, const StackJob<T>& job)
      : context_(context),
        backend_(core::Backend::of(context)),
        job_(job),
        count_(job.a.count()),
        n_(job.a.rows()),
        on_gpu_(context.device().is_cuda()) {}

  StackFindings run() {
    if (goes_one_by_one()) {
      make_room_for_findings(/*with_rcond=*/true);
      for (Index item = 0; item < count_; ++item) run_single(item);
    } else {
      if (job_.a.memory() == Memory::device) {
        run_batch_on_device();
      } else {
        make_room_for_findings(needs_rcond());
        run_batch({found_.status, found_.rcond});
      }
      retry_determinants();
    }
    const auto is_ok = [](Status status) { return status == Status::ok; };
    if (std::ranges::all_of(found_.status, is_ok)) found_.status.clear();
    return std::move(found_);
  }

 private:
  [[nodiscard]] Index sides() const { return job_.x ? job_.x->columns() : 0; }

  // A warning quotes the rcond of an inverse. A determinant is faster without.
  [[nodiscard]] bool needs_rcond() const { return job_.check && (job_.wants_rcond || job_.x); }

  // The batched calls give a matrix one thread, or one block of a GPU, so a few matrices leave most
  // of the device idle.
  [[nodiscard]] bool goes_one_by_one() const {
    constexpr Index kFew = 8;
    constexpr Index kMostSideEntries = 1 << 12;
    if (n_ * sides() > kMostSideEntries * count_) return true;
    if (count_ < kFew) return n_ > (on_gpu_ ? 48 : 24);
    return n_ > (on_gpu_ ? 256 : std::clamp(16 * context_.threads(), 64, 256));
  }

  void make_room_for_findings(bool with_rcond) {
    found_.status.resize(count_);
    if (with_rcond) found_.rcond.resize(count_, kUnknown);
  }

  void run_batch_on_device() {
    core::Buffer<Status> status;
    core::Buffer<double> rcond;
    const auto size = static_cast<std::size_t>(count_);
    try {
      backend_.enqueue([&] {
        status = {backend_, count_};
        if (needs_rcond()) rcond = {backend_, count_};
      });
      run_batch({{status.data(), size}, {rcond.data(), needs_rcond() ? size : 0}});
    } catch (...) {
      backend_.finish_enqueued();  // Before the buffers go.
      throw;
    }
    // Staying in the caller's stream saves a hand-over to ours.
    backend_.enqueue([&] {
      if (!batched::all_ok(backend_, {status.data(), size})) found_.status = status.to_host();
      if (needs_rcond() && (job_.wants_rcond || !found_.status.empty())) {
        found_.rcond = rcond.to_host();
      }
      status = {};
      rcond = {};
    });
  }

  // In slices of about a tenth of a second.
  void run_batch(const batched::Findings& findings) {
    const Index work = (n_ + 2) * (n_ + 2) * (n_ + sides() + 2);
    const Index threads = context_.threads();
    const Index gpu_work = job_.a.memory() == Memory::device ? 1LL << 35 : 1LL << 30;
    const Index slice =
        on_gpu_ ? std::max<Index>(gpu_work / work, 256) : threads * (1 + (1 << 26) / work);
    for (Index first = 0; first < count_; first += slice) {
      if (first > 0) {
        backend_.finish_enqueued();
        report(first, 0);
      }
      const Index count = std::min(slice, count_ - first);
      const auto part = [&](auto all) { return all.empty() ? all : all.subspan(first, count); };
      run_slice(first, {part(findings.status), part(findings.rcond)});
    }
  }

  void run_slice(Index first, const batched::Findings& findings) {
    const std::size_t size = findings.status.size();
    const auto count = static_cast<Index>(size);
    const BatchView<const T> a = items_of(job_.a, first, count);
    const batched::Options options{.check = job_.check, .keep_singular = true};
    if (job_.x) {
      const auto call = job_.operation == Operation::inv ? batched::inv<T> : batched::solve<T>;
      call(context_, a, items_of(*job_.x, first, count), findings, options);
    } else if (job_.operation == Operation::det) {
      batched::det(context_, a, {job_.values + first, size}, findings, options);
    } else {
      batched::slogdet(context_, a, {job_.values + first, size}, {job_.log_abs + first, size},
                       findings, options);
    }
  }

  // Where the pivots grow, the dense call tries the transpose.
  void retry_determinants() {
    for (Index item = 0; !job_.x && item < std::ssize(found_.status); ++item) {
      if (found_.status[item] == Status::check_failed) run_single(item);
    }
  }

  void run_single(Index item) {
    // A report waits for the GPU, which costs a short job a few percent.
    constexpr Index kLongOnGpu = 1LL << 40;
    const Index work = n_ * n_ * std::max(n_, sides()) * (core::kIsComplex<T> ? 4 : 1);
    const bool is_short = on_gpu_ && work < kLongOnGpu && !job_.reports_always;
    DenseOptions options{.check = job_.check};
    if (!is_short)
      options.progress = [&](double part) { return job_.progress(fraction(item, part)); };
    report(item, 0);

    DenseResult result{.status = Status::not_finite, .rcond = kUnknown};
    try {
      result = job_.x ? eliminate(item, *job_.x, options) : find_determinant(item, options);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): its one cause is in `result`.
    }
    found_.status[item] = result.status;
    if (!found_.rcond.empty()) found_.rcond[item] = result.rcond;
  }

  DenseResult eliminate(Index item, BatchView<T> answers, const DenseOptions& options) {
    const MatrixView<const T> a = job_.a[item];
    const MatrixView<T> x = answers[item];
    const bool inverting = job_.operation == Operation::inv;
    if (inverting && x.data() != a.data()) copy(a.data(), x.data(), n_ * n_);
    const DenseResult result =
        inverting ? invert(context_, x, options) : solve(context_, a, x, options);
    if (result.rcond == 0 && sides() > 0) put(T(kUnknown), x.data());
    return result;
  }

  DenseResult find_determinant(Index item, const DenseOptions& options) {
    const bool is_plain = job_.operation == Operation::det;
    const Determinant<T> result = (is_plain ? det<T> : slogdet<T>)(context_, job_.a[item], options);
    put(is_plain ? result.value : result.phase, job_.values + item);
    if (!is_plain) put(result.log_abs, job_.log_abs + item);
    return {result.status, result.rcond, result.check};
  }

  template <class U>
  void put(U value, U* to) {
    copy(&value, to, 1);
  }

  template <class U>
  void copy(const U* from, U* to, Index size) {
    if (job_.a.memory() == Memory::host) {
      std::copy_n(from, size, to);
      return;
    }
    const std::size_t bytes = size * sizeof(U);
    backend_.run([&] { backend_.copy({to, bytes, from, bytes, bytes, 1}); });
  }

  [[nodiscard]] double fraction(Index whole_items, double part) const {
    return (static_cast<double>(whole_items) + part) / static_cast<double>(count_);
  }

  void report(Index whole_items, double part) const {
    if (!job_.progress(fraction(whole_items, part))) throw Cancelled();
  }

  Context& context_;
  core::Backend& backend_;
  const StackJob<T>& job_;
  Index count_;
  Index n_;
  bool on_gpu_;
  StackFindings found_;
};

}  // namespace

template <Scalar T>
StackFindings run(Context& context, const StackJob<T>& job) {
  return Walk<T>(context, job).run();
}

#define PIVOTRY_INSTANTIATE(T) template StackFindings run(Context&, const StackJob<T>&);
PIVOTRY_FOR_EACH_SCALAR(PIVOTRY_INSTANTIATE)

}  // namespace pivotry::python
