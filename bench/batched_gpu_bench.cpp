// Batches on the GPU: the smallest against the speed of a copy, the rest against cuBLAS. Data
// starts and ends on the device.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <random>

#include "core/blas_types.hpp"
#include "core/block.hpp"
#include "core/scalar.hpp"
#include "device_array.hpp"
#include "duel.hpp"

namespace pivotry::bench {
namespace {

enum class Job : std::uint8_t { det, inv };

// Random matrices, with room for what the job writes. A seeded block of them is repeated.
template <class T>
class Batch {
 public:
  Batch(Job job, int n, Index count)
      : job_(job),
        n_(n),
        count_(count),
        block_(random_entries(kBlock * n * n)),
        a_(count * n * n),
        answers_(count * answer_size()),
        status_(count) {
    const Index size = count * n * n;
    copy(a_.data(), block_.data(), std::min(size, std::ssize(block_)));
    for (Index done = std::ssize(block_); done < size; done *= 2) {
      copy(a_.data() + done, a_.data(), std::min(done, size - done));
    }
    wait();
  }

  [[nodiscard]] const T* matrices() const { return a_.data(); }
  [[nodiscard]] T* answers() const { return answers_.data(); }
  [[nodiscard]] std::size_t bytes_moved() const {
    return count_ * ((n_ * n_ + answer_size()) * sizeof(T) + sizeof(Status));
  }

  void start(Context& context, Index first, Index count, bool check) const {
    call(context, {a_.data() + first * n_ * n_, count, n_, n_, Layout::row_major, Memory::device},
         answers_.data() + first * answer_size(),
         {{status_.data() + first, static_cast<std::size_t>(count)}}, check);
  }

  // A wrong answer has no speed: the last matrices' answers must be the CPU's, to within rounding.
  void verify() const {
    constexpr Index kSample = 64;
    const Index first = (count_ - kSample) / kBlock * kBlock;
    std::vector<T> found(kSample * answer_size());
    copy(found.data(), answers_.data() + first * answer_size(), std::ssize(found));
    wait();
    Context cpu(Device::cpu());
    std::vector<T> expected(found.size());
    std::vector<Status> status(kSample);
    std::vector<double> rcond(kSample);
    call(cpu, {block_.data(), kSample, n_, n_}, expected.data(), {status, rcond}, true);
    for (Index item = 0; item < kSample; ++item) {
      double error = 0;
      double size = 0;
      for (Index e = item * answer_size(); e < (item + 1) * answer_size(); ++e) {
        error += std::abs(found[e] - expected[e]);
        size += std::abs(expected[e]);
      }
      if (status[item] == Status::ok &&
          !(error <= 30 * n_ * core::kUnitRoundoff<T> / rcond[item] * size)) {
        throw std::runtime_error("the GPU and the CPU disagree");
      }
    }
  }

  static void copy(T* to, const T* from, Index size) {
    cuda::check(cudaMemcpyAsync(to, from, size * sizeof(T), cudaMemcpyDefault), "copying");
  }

 private:
  static constexpr Index kBlock = 1009;

  static std::vector<T> random_entries(Index size) {
    std::mt19937 random(1);
    std::uniform_real_distribution<core::Real<T>> uniform(-1, 1);
    std::vector<T> entries(size);
    for (T& entry : entries) {
      entry = uniform(random);
      if constexpr (core::kIsComplex<T>) entry.imag(uniform(random));
    }
    return entries;
  }

  [[nodiscard]] Index answer_size() const { return job_ == Job::det ? 1 : n_ * n_; }

  void call(Context& context, BatchView<const T> a, T* answers, const batched::Findings& findings,
            bool check) const {
    if (job_ == Job::det) {
      batched::det(context, a, {answers, findings.status.size()}, findings, {check});
    } else {
      const BatchView<T> x(answers, a.count(), n_, n_, a.layout(), a.memory());
      batched::inv(context, a, x, findings, {check});
    }
  }

  Job job_;
  int n_;
  Index count_;
  std::vector<T> block_;
  DeviceArray<T> a_;
  DeviceArray<T> answers_;
  DeviceArray<Status> status_;
};

// cuBLAS's batched routines. It has no determinant, so it is given only the factorization to do.
template <class T>
class Cublas {
  using Native = decltype(core::for_type<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));

 public:
  Cublas(Job job, int n, int count)
      : job_(job),
        n_(n),
        count_(count),
        a_(size()),
        x_(size()),
        a_pointers_(pointers(a_)),
        x_pointers_(pointers(x_)),
        pivots_(static_cast<std::size_t>(count) * n),
        info_(count) {
    check(cublasCreate(&handle_));
  }
  Cublas(const Cublas&) = delete;
  Cublas& operator=(const Cublas&) = delete;
  ~Cublas() { cublasDestroy(handle_); }

  void reset(const T* matrices) const { a_.assign(matrices); }

  // Takes matinvBatched from now on, if it is faster than getrfBatched and getriBatched.
  void choose_routine(const T* matrices) {
    if (job_ == Job::det || n_ > 32) return;
    const auto time = [&](bool direct) {
      direct_ = direct;
      reset(matrices);
      run();
      reset(matrices);
      return milliseconds([&] { run(); });
    };
    const double direct = time(true);
    direct_ = direct < time(false);
  }

  void run() const {
    if (direct_) {
      check(core::for_type<T>(cublasSmatinvBatched, cublasDmatinvBatched, cublasCmatinvBatched,
                              cublasZmatinvBatched)(handle_, n_, a_pointers_.data(), n_,
                                                    x_pointers_.data(), n_, info_.data(), count_));
    } else {
      check(core::for_type<T>(cublasSgetrfBatched, cublasDgetrfBatched, cublasCgetrfBatched,
                              cublasZgetrfBatched)(handle_, n_, a_pointers_.data(), n_,
                                                   pivots_.data(), info_.data(), count_));
    }
    if (job_ == Job::inv && !direct_) {
      check(core::for_type<T>(cublasSgetriBatched, cublasDgetriBatched, cublasCgetriBatched,
                              cublasZgetriBatched)(handle_, n_, a_pointers_.data(), n_,
                                                   pivots_.data(), x_pointers_.data(), n_,
                                                   info_.data(), count_));
    }
    wait();
  }

  [[nodiscard]] const char* routine() const {
    return direct_ ? "matinv" : job_ == Job::det ? "getrf" : "getrf+getri";
  }

 private:
  static void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error("cuBLAS failed");
  }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(count_) * n_ * n_; }
  [[nodiscard]] std::vector<Native*> pointers(const DeviceArray<T>& matrices) const {
    std::vector<Native*> each(count_);
    for (Index i = 0; i < count_; ++i) {
      each[i] = reinterpret_cast<Native*>(matrices.data() + i * n_ * n_);
    }
    return each;
  }

  Job job_;
  int n_;
  int count_;
  bool direct_ = false;
  DeviceArray<T> a_, x_;
  DeviceArray<Native*> a_pointers_, x_pointers_;
  DeviceArray<int> pivots_, info_;
  cublasHandle_t handle_ = nullptr;
};

constexpr Index kBytesPerRun = Index{2} << 30;

// A run makes calls on different batches of two million, so that no cache helps. The peer is one
// large copy that reads and writes as many bytes in all.
template <class T>
void fight_copy(benchmark::State& state, Job job, int n) {
  constexpr Index kCount = 2'000'000;
  const Index calls = core::divide_up(kBytesPerRun, kCount * n * n * sizeof(T));
  const Batch<T> batch(job, n, calls * kCount);
  const std::size_t half = batch.bytes_moved() / 2 / sizeof(T);
  const DeviceArray<T> from(half);
  const DeviceArray<T> to(half);
  Batch<T>::copy(from.data(), batch.matrices(), std::min<Index>(half, calls * kCount * n * n));
  Context context(Device::cuda());
  fight(state, {.reset = [] { wait(); },
                .ours =
                    [&] {
                      for (Index i = 0; i < calls; ++i)
                        batch.start(context, i * kCount, kCount, false);
                      wait();
                    },
                .peer =
                    [&] {
                      Batch<T>::copy(to.data(), from.data(), half);
                      wait();
                    }});
  batch.verify();
  state.counters["call_ms"] = state.counters["ours_ms"] / static_cast<double>(calls);
  state.counters["TB_per_s"] =
      static_cast<double>(batch.bytes_moved()) / state.counters["ours_ms"] / 1e9;
}

template <class T>
void fight_cublas(benchmark::State& state, Job job, int n, bool check) {
  const int count = n <= 8 ? 2'000'000 : n <= 16 ? 500'000 : n <= 32 ? 200'000 : 10'000;
  const Batch<T> batch(job, n, count);
  Cublas<T> peer(job, n, count);
  peer.choose_routine(batch.matrices());
  Context context(Device::cuda());
  fight(state, {.reset = [&] { peer.reset(batch.matrices()); },
                .ours =
                    [&] {
                      batch.start(context, 0, count, check);
                      wait();
                    },
                .peer = [&] { peer.run(); }});
  batch.verify();
  state.SetLabel(fmt::format("{} matrices, {}", count, peer.routine()));
}

template <class T>
void add_type(const char* type) {
  for (const Job job : {Job::det, Job::inv}) {
    const auto name = [&](const char* peer, int n) {
      return fmt::format("gpu/batched/{}/{}/{}/{}", peer, job == Job::det ? "det" : "inv", type, n);
    };
    for (const int n : {3, 4, 5}) {
      add_case(name("copy", n), 11, [=](auto& state) { fight_copy<T>(state, job, n); });
    }
    for (const int n : {5, 8, 12, 16, 24, 32, 64}) {
      add_case(name("cublas", n), 5, [=](auto& state) { fight_cublas<T>(state, job, n, false); });
    }
    for (const int n : {5, 8, 16, 32}) {
      add_case(name("checked", n), 5, [=](auto& state) { fight_cublas<T>(state, job, n, true); });
    }
  }
}

}  // namespace

void add_batched_gpu_cases() {
  add_type<float>("f32");
  add_type<double>("f64");
  add_type<std::complex<float>>("c64");
  add_type<std::complex<double>>("c128");
}

}  // namespace pivotry::bench
