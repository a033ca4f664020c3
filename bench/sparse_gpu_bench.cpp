// y = A·x on the GPU against cuSPARSE's faster CSR algorithm. Data starts and ends on the device.
#include <cusparse.h>
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/scalar.hpp"
#include "device_array.hpp"
#include "duel.hpp"

namespace pivotry::bench {
namespace {

constexpr Index kRandomRows = 2'000'000;
constexpr Index kGridSide = 110;
// A run is this many products, so that the host's share of the time is hidden on both sides.
constexpr int kProductsPerRun = 10;

// In (0, 1), from SplitMix64, so that any thread can draw any number of any sequence.
double uniform(std::uint64_t sequence, Index position) {
  std::uint64_t z = ((sequence << 40) + position) * 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return (static_cast<double>((z ^ (z >> 31)) >> 12) + 0.5) * 0x1p-52;
}

void in_parallel(Index count, const auto& body) {
  core::for_each_part(count, 4096, count, [&](core::Range part) {
    for (Index i = part.first; i < part.last; ++i) body(i);
  });
}

// They are positive, so that a sum's error bound is a multiple of the sum.
template <class T>
std::unique_ptr<T[]> random_values(Index count, std::uint64_t sequence) {
  auto values = std::make_unique_for_overwrite<T[]>(count);
  in_parallel(count, [&](Index i) { values[i] = static_cast<T>(0.5 + uniform(sequence, i)); });
  return values;
}

// Square, in compressed rows with ascending indices.
struct Pattern {
  Pattern(Index rows, const auto& length_of, const auto& column_of) : n(rows), offsets(n + 1) {
    in_parallel(n, [&](Index row) { offsets[row + 1] = length_of(row); });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    indices = std::make_unique_for_overwrite<std::uint32_t[]>(entries());
    in_parallel(n, [&](Index row) {
      for (Index at = offsets[row]; at < offsets[row + 1]; ++at) {
        indices[at] = static_cast<std::uint32_t>(column_of(row, at));
      }
      std::sort(indices.get() + offsets[row], indices.get() + offsets[row + 1]);
    });
  }

  [[nodiscard]] std::size_t entries() const { return offsets.back(); }

  Index n;
  std::vector<Index> offsets;
  std::unique_ptr<std::uint32_t[]> indices;
};

Index random_column(Index /*row*/, Index at) {
  return static_cast<Index>(uniform(1, at) * kRandomRows);
}

Pattern even_rows() {
  return {kRandomRows, [](Index) { return 16; }, random_column};
}

// The share of rows longer than k falls as k^−1.2. The median is 5 and the mean 16.
Pattern skewed_rows() {
  const auto length_of = [](Index row) {
    return static_cast<Index>(std::min(3 * std::pow(uniform(2, row), -1 / 1.2), 250'000.0));
  };
  return {kRandomRows, length_of, random_column};
}

// The 27-point stencil on a periodic cube.
Pattern stencil() {
  const auto neighbour = [](Index row, Index at) {
    const auto along = [&](Index stride, Index move) {
      return (row / stride + kGridSide + move % 3 - 1) % kGridSide * stride;
    };
    return along(1, at) + along(kGridSide, at / 3) + along(kGridSide * kGridSide, at / 9);
  };
  return {kGridSide * kGridSide * kGridSide, [](Index) { return 27; }, neighbour};
}

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

double run_products(const std::function<void()>& product) {
  return milliseconds([&] {
    for (int i = 0; i < kProductsPerRun; ++i) product();
    wait();
  });
}

// With 32-bit offsets and indices, and preprocessed.
template <class T>
class Cusparse {
 public:
  struct Arrays {
    Index n;
    Index entries;
    int* offsets;
    std::uint32_t* indices;
    T* values;
    T* x;
    T* y;
  };

  Cusparse(const Arrays& a, cusparseSpMVAlg_t algorithm) : algorithm_(algorithm) {
    check(cusparseCreate(&handle_));
    check(cusparseCreateCsr(&a_, a.n, a.n, a.entries, a.offsets, a.indices, a.values,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                            kType));
    check(cusparseCreateDnVec(&x_, a.n, a.x, kType));
    check(cusparseCreateDnVec(&y_, a.n, a.y, kType));
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    workspace_ = DeviceArray<std::byte>(bytes + 1);
    call(cusparseSpMV_preprocess, workspace_.data());
  }
  Cusparse(const Cusparse&) = delete;
  Cusparse& operator=(const Cusparse&) = delete;
  ~Cusparse() {
    cusparseDestroyDnVec(y_);
    cusparseDestroyDnVec(x_);
    cusparseDestroySpMat(a_);
    cusparseDestroy(handle_);
  }

  void multiply() const { call(cusparseSpMV, workspace_.data()); }
  [[nodiscard]] double best_time() const {
    const auto time = [&] { return run_products([&] { multiply(); }); };
    return std::min({time(), time(), time()});
  }

 private:
  static constexpr cudaDataType kType = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;

  void call(auto* routine, auto* last_argument) const {
    const T one = 1;
    const T zero = 0;
    check(routine(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, x_, &zero, y_, kType,
                  algorithm_, last_argument));
  }

  cusparseSpMVAlg_t algorithm_;
  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t a_ = nullptr;
  cusparseDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
  DeviceArray<std::byte> workspace_{1};
};

// A wrong answer has no speed. Either side may err by a rounding for each term.
template <class T>
void require_agreement(const Pattern& a, const std::vector<T>& ours, const std::vector<T>& peers) {
  for (Index row = 0; row < a.n; ++row) {
    const auto terms = static_cast<T>(a.offsets[row + 1] - a.offsets[row]);
    if (!(std::abs(ours[row] - peers[row]) <= 3 * terms * core::kUnitRoundoff<T> * peers[row])) {
      throw std::runtime_error(
          fmt::format("row {} is {}, but cuSPARSE finds {}", row, ours[row], peers[row]));
    }
  }
}

template <class T>
DeviceArray<T> upload(const std::unique_ptr<T[]>& values, std::size_t size) {
  DeviceArray<T> array(size);
  array.assign(values.get());
  return array;
}

template <class T>
void fight_cusparse(benchmark::State& state, const Pattern& a) {
  const Index n = a.n;
  const Index entries = a.offsets.back();
  const auto values = random_values<T>(entries, 3);
  const DeviceArray<T> x = upload(random_values<T>(n, 4), n);
  const DeviceArray<T> y(std::vector<T>(n, -1));
  Context context(Device::cuda());
  const sparse::Matrix<T> matrix(context, {n, n, a.offsets, {a.indices.get(), a.entries()}},
                                 {values.get(), a.entries()});

  const DeviceArray<int> peer_offsets(std::vector<int>(a.offsets.begin(), a.offsets.end()));
  const DeviceArray<std::uint32_t> peer_indices = upload(a.indices, entries);
  const DeviceArray<T> peer_values = upload(values, entries);
  const DeviceArray<T> peer_y(std::vector<T>(n, -2));
  const typename Cusparse<T>::Arrays arrays{
      n,        entries,      peer_offsets.data(), peer_indices.data(), peer_values.data(),
      x.data(), peer_y.data()};
  const Cusparse<T> first(arrays, CUSPARSE_SPMV_CSR_ALG1);
  const Cusparse<T> second(arrays, CUSPARSE_SPMV_CSR_ALG2);
  const Cusparse<T>& peer = first.best_time() <= second.best_time() ? first : second;

  const auto multiply = [&] { sparse::multiply(context, matrix, x.view(n, 1), y.view(n, 1)); };
  fight(state, {.reset = [] { wait(); },
                .ours = [&] { run_products(multiply); },
                .peer = [&] { run_products([&] { peer.multiply(); }); }});
  require_agreement(a, y.to_host(), peer_y.to_host());
  state.counters["call_ms"] = state.counters["ours_ms"] / kProductsPerRun;
  state.counters["entries_per_ns"] = static_cast<double>(entries) / state.counters["call_ms"] / 1e6;
  state.SetLabel(
      fmt::format("{} rows, {} entries, CSR_ALG{}", n, entries, &peer == &first ? 1 : 2));
}

void add_pattern(const char* name, Pattern (*make)()) {
  add_case(fmt::format("sparse/gpu/{}/f32", name), 7,
           [make](auto& state) { fight_cusparse<float>(state, make()); });
  add_case(fmt::format("sparse/gpu/{}/f64", name), 7,
           [make](auto& state) { fight_cusparse<double>(state, make()); });
}

}  // namespace

void add_sparse_gpu_cases() {
  add_pattern("even", even_rows);
  add_pattern("skewed", skewed_rows);
  add_pattern("stencil", stencil);
}

}  // namespace pivotry::bench
