// Views in device memory: bounds, streams and graphs.
#include <cuda_runtime_api.h>

#include <chrono>
#include <future>
#include <memory>
#include <optional>

#include "cuda/check.hpp"
#include "pivotry/error.hpp"
#include "sparse/fixture.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

template <class Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

void wait() {
  cuda::check(cudaDeviceSynchronize(), "waiting");
}

class DeviceVector {
 public:
  explicit DeviceVector(const std::vector<float>& entries) : size_(std::ssize(entries)) {
    void* memory = nullptr;
    cuda::check(cudaMalloc(&memory, size_ * sizeof(float)), "allocating");
    memory_.reset(memory);
    assign(entries);
  }

  void assign(const std::vector<float>& entries) const {
    copy(data(), entries.data());
    wait();
  }
  // It does not wait for a stream that was made non-blocking.
  [[nodiscard]] std::vector<float> to_host() const {
    std::vector<float> entries(size_);
    copy(entries.data(), data());
    return entries;
  }
  [[nodiscard]] float* data() const { return static_cast<float*>(memory_.get()); }
  [[nodiscard]] MatrixView<float> view() const {
    return {data(), size_, 1, Layout::row_major, Memory::device};
  }

 private:
  void copy(float* to, const float* from) const {
    cuda::check(cudaMemcpy(to, from, size_ * sizeof(float), cudaMemcpyDefault), "copying");
  }

  Index size_;
  Owner<void*> memory_{nullptr, cudaFree};
};

// A user's stream, a context that works in it, and a matrix with split rows, which needs scratch.
class InDeviceMemory : public OnTarget {
 protected:
  void SetUp() override {
    OnTarget::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    cudaStream_t made = nullptr;
    cuda::check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "making a stream");
    stream.reset(made);
    streamed = make_context(GetParam(), {.stream = made});
  }

  // Holds up the stream until `opener` is set, or at most for `patience`.
  void hold_stream(std::chrono::milliseconds patience) {
    hold = [patience, opened = opener.get_future().share()] { opened.wait_for(patience); };
    const auto call = [](void* function) { (*static_cast<std::function<void()>*>(function))(); };
    cuda::check(cudaLaunchHostFunc(stream.get(), call, &hold), "holding up the stream");
  }

  const RandomMatrix<float> a{skewed_lengths(300, 1000), 200};
  const std::vector<float> x = random_numbers<float>(a.columns, 4);
  const std::vector<float> unwritten = std::vector<float>(a.rows, 1e30F);
  std::promise<void> opener;
  std::function<void()> hold;
  Owner<cudaStream_t> stream{nullptr, cudaStreamDestroy};
  Context streamed{Device::cpu()};
};

TEST_P(InDeviceMemory, StridedViewsGiveWhatHostViewsGiveAndNothingElseIsTouched) {
  constexpr Index kStride = 303;
  const sparse::Matrix<float> prepared = a.prepare(streamed);
  for (const Layout layout : {Layout::row_major, Layout::column_major}) {
    std::vector<float> both = random_numbers<float>(2 * kStride * kStride, 5);
    const DeviceVector resident(both);
    const auto multiply = [&](float* data, Memory memory) {
      const MatrixView narrow(data + 1, a.columns, 3, layout, memory, kStride);
      const MatrixView tall(data + kStride * kStride, a.rows, 3, layout, memory, kStride);
      sparse::multiply(streamed, prepared, narrow, tall);
      sparse::multiply_transposed(streamed, prepared, tall, narrow);
    };
    multiply(resident.data(), Memory::device);
    multiply(both.data(), Memory::host);
    EXPECT_TRUE(resident.to_host() == both);
  }
}

TEST_P(InDeviceMemory, OneViewMayBeOnTheHost) {
  const sparse::Matrix<float> prepared = a.prepare(streamed);
  std::vector<float> y = unwritten;
  const DeviceVector resident_y(y);
  sparse::multiply(streamed, prepared, DeviceVector(x).view(), as_column(y));
  sparse::multiply(streamed, prepared, {x.data(), a.columns, 1}, resident_y.view());
  a.expect_product(x, y, false);
  EXPECT_TRUE(resident_y.to_host() == y);
}

TEST_P(InDeviceMemory, ACallJoinsTheStreamAndDoesNotWait) {
  const sparse::Matrix<float> prepared = a.prepare(streamed);
  const std::vector<float> expected = product(streamed, prepared, x);  // It loads the kernels.
  const DeviceVector from(x);
  const DeviceVector to(unwritten);
  sparse::multiply(streamed, prepared, from.view(), to.view());  // It fills the pool.
  wait();
  to.assign(unwritten);

  hold_stream(std::chrono::seconds(5));
  EXPECT_NO_THROW(sparse::multiply(streamed, prepared, from.view(), to.view()));
  EXPECT_EQ(cudaStreamQuery(stream.get()), cudaErrorNotReady) << "the call waited";
  EXPECT_TRUE(to.to_host() == unwritten) << "the call overtook the stream";
  opener.set_value();
  wait();
  EXPECT_TRUE(to.to_host() == expected);
}

TEST_P(InDeviceMemory, TheLastOwnerLetsItsProductsFinish) {
  std::optional prepared = a.prepare(streamed);
  const std::vector<float> expected = product(streamed, *prepared, x);
  const DeviceVector from(x);
  const DeviceVector to(unwritten);
  hold_stream(std::chrono::milliseconds(50));
  EXPECT_NO_THROW(sparse::multiply(streamed, *prepared, from.view(), to.view()));
  prepared.reset();
  EXPECT_TRUE(to.to_host() == expected);
  wait();
}

TEST_P(InDeviceMemory, AGraphReplaysAProductOnNewData) {
  const sparse::Matrix<float> prepared = a.prepare(streamed);
  const DeviceVector from(x);
  const DeviceVector to(unwritten);

  cuda::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), "capturing");
  EXPECT_NO_THROW(sparse::multiply(streamed, prepared, from.view(), to.view()));
  cudaGraph_t graph = nullptr;
  cuda::check(cudaStreamEndCapture(stream.get(), &graph), "capturing");
  const Owner<cudaGraph_t> graph_owner(graph, cudaGraphDestroy);
  cudaGraphExec_t replay = nullptr;
  cuda::check(cudaGraphInstantiate(&replay, graph, 0), "instantiating the graph");
  const Owner<cudaGraphExec_t> replay_owner(replay, cudaGraphExecDestroy);
  wait();
  EXPECT_TRUE(to.to_host() == unwritten) << "capturing ran the product";

  for (const std::uint64_t seed : {100, 200}) {
    const auto fresh = random_numbers<float>(a.columns, seed);
    from.assign(fresh);
    cuda::check(cudaGraphLaunch(replay, stream.get()), "launching the graph");
    wait();
    a.expect_product(fresh, to.to_host(), false);
  }
}

TEST_P(InDeviceMemory, AMatrixOnAnotherDeviceIsRefused) {
  Context cpu(Device::cpu());
  expect_error<UsageError>("a sparse matrix on cpu was given to a context on cuda:0",
                           [&] { return product(streamed, a.prepare(cpu), x); });
  expect_error<UsageError>("a sparse matrix on cuda:0 was given to a context on cpu",
                           [&] { return product(cpu, a.prepare(streamed), x); });
}

PIVOTRY_TEST_ON(InDeviceMemory, Target::cuda);

}  // namespace
}  // namespace pivotry::test
