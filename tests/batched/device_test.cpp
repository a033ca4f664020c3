// Batches in device memory: bounds, streams, graphs, and more entries than an int can count. Each
// must give the bits that the same GPU gives for a batch in host memory.
#include <cuda_runtime_api.h>

#include <chrono>
#include <future>
#include <memory>

#include "batched/fixture.hpp"
#include "cuda/check.hpp"

namespace pivotry::test {
namespace {

using Bytes = std::vector<std::byte>;

template <class Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

void copy_bytes(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) cuda::check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copying");
}

void wait() {
  cuda::check(cudaDeviceSynchronize(), "waiting");
}

Bytes download(const std::byte* from, std::size_t size) {
  Bytes bytes(size);
  copy_bytes(bytes.data(), from, size);
  return bytes;
}

// The arrays of `count` items like those of a Batch, each between two guards.
class DeviceBatch {
 public:
  // An offset of one entry leaves the arrays with no more alignment than their type has.
  DeviceBatch(const Batch& batch, Index count, int offset = 0) : count_(count) {
    for (int role = 0; role < Batch::kRoles; ++role) {
      const Batch::Array& array = batch.array(role);
      if (array.bytes.empty()) continue;
      const std::size_t lead = kGuard + offset * array.entry_bytes;
      const std::size_t size = lead + count * array.item_bytes + kGuard;
      void* data = nullptr;
      cuda::check(cudaMalloc(&data, size), "allocating");
      allocations_.emplace_back(data, cudaFree);
      cuda::check(cudaMemset(data, static_cast<int>(kGuardByte), size), "filling");
      pointers_.at(role) = static_cast<std::byte*>(data) + lead;
    }
    assign(batch);
  }

  // Repeats the batch's items, doubling the filled part until the arrays are full.
  void assign(const Batch& batch) const {
    for (int role = 0; role < Batch::kRoles; ++role) {
      const Batch::Array& array = batch.array(role);
      const std::size_t size = count_ * array.item_bytes;
      std::byte* const data = pointers_.at(role);
      copy_bytes(data, array.bytes.data(), array.bytes.size());
      for (std::size_t filled = array.bytes.size(); filled < size; filled *= 2) {
        copy_bytes(data + filled, data, std::min(filled, size - filled));
      }
    }
    wait();
  }

  void start(Context& context, const Batch& batch) const {
    batch.run_on(context, pointers_, count_, Memory::device);
  }

  [[nodiscard]] std::byte first_status() const { return download(pointers_[Batch::kStatus], 1)[0]; }

  // Expects the items from `first` on to be those of `expected`, and the guards to be whole.
  void expect_items(const Batch& expected, Index first = 0) const {
    wait();
    const Bytes guard(kGuard, kGuardByte);
    for (int role = 0; role < Batch::kRoles; ++role) {
      const auto& [entry_bytes, item_bytes, bytes] = expected.array(role);
      if (bytes.empty()) continue;
      const std::byte* const data = pointers_.at(role);
      SCOPED_TRACE(testing::Message() << "array " << role << " from item " << first);
      EXPECT_TRUE(download(data + first * item_bytes, bytes.size()) == bytes);
      EXPECT_TRUE(download(data - kGuard, kGuard) == guard);
      EXPECT_TRUE(download(data + count_ * item_bytes, kGuard) == guard);
    }
  }

 private:
  static constexpr std::size_t kGuard = 1024;
  static constexpr std::byte kGuardByte{0xff};  // A NaN, so that reading a guard shows too.

  Index count_;
  Batch::Pointers pointers_{};
  std::vector<Owner<void*>> allocations_;
};

// Its second problem has a zero pivot.
Batch mixed_batch(const Call& call, Index n, std::uint64_t seed = 1, Index count = 0) {
  std::vector<Problem> problems = easy_problems(call, n, n <= 40 ? 7 : 2, seed);
  std::ranges::fill(problems[1].a.entries, 0);
  return {call, problems, std::max<Index>(count, n <= 40 ? 45 : 2)};
}

class InDeviceMemory : public OnTarget {
 protected:
  static Batch finished(Batch batch) {
    batch.run(context());
    return batch;
  }
};

// Few enough launches for the race detector.
TEST_P(InDeviceMemory, EachKindOfKernelGivesTheBitsOfHostMemory) {
  for_each_call(kFunctions, std::array<Index, 5>{4, 8, 11, 17, 33}, [](const Call& call, Index n) {
    if (call.type.is_complex != (n % 2 == 0)) return;
    const Batch batch(call, easy_problems(call, n, 2, 1), n < 16 ? 9 : 2);
    const DeviceBatch resident(batch, batch.count());
    resident.start(context(), batch);
    resident.expect_items(finished(batch));
  });
}

TEST_P(InDeviceMemory, NothingOutsideTheArraysIsTouchedAtAnyAlignment) {
  for_each_call(kFunctions, kKernelOrders, [](Call call, Index n) {
    const bool can_overwrite =
        call.function == Function::inv || call.function == Function::cholesky;
    call.in_place = can_overwrite && call.type.is_complex == (n % 2 == 0);
    const Batch batch = mixed_batch(call, n);
    const Batch expected = finished(batch);
    for (const int offset : {0, 1}) {
      const DeviceBatch resident(batch, batch.count(), offset);
      resident.start(context(), batch);
      resident.expect_items(expected);
    }
  });
}

// A user's stream, and a context that works in it.
class OnAStream : public InDeviceMemory {
 protected:
  void SetUp() override {
    InDeviceMemory::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    cudaStream_t made = nullptr;
    cuda::check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "making a stream");
    stream.reset(made);
    streamed = make_context(GetParam(), {.stream = made});
  }

  // Each family of kernels, on f32 and c128.
  static void for_some_calls(const std::function<void(const Call&, Index)>& body) {
    for_each_call(kFunctions, {{3, 8, 17, 40, 130}}, [&](const Call& call, Index n) {
      if (call.type.is_complex != call.type.is_single) body(call, n);
    });
  }

  Owner<cudaStream_t> stream{nullptr, cudaStreamDestroy};
  Context streamed{Device::cpu()};
};

// Holds up a stream until it is opened. It gives way in the end, so that a call that waits for the
// stream fails its test and does not hang.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) {
    cuda::check(cudaLaunchHostFunc(stream, hold, this), "holding up the stream");
  }
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() {
    opener_.set_value();
    cuda::discard(cudaDeviceSynchronize());
  }

 private:
  static void hold(void* gate) {
    static_cast<Gate*>(gate)->opened_.wait_for(std::chrono::seconds(5));
  }

  std::promise<void> opener_;
  std::future<void> opened_ = opener_.get_future();
};

TEST_P(OnAStream, ACallJoinsItAndDoesNotWait) {
  for_some_calls([&](const Call& call, Index n) {
    const Batch batch = mixed_batch(call, n);
    const DeviceBatch resident(batch, batch.count());
    resident.start(streamed, batch);  // Loading a kernel may wait for the device.
    wait();
    resident.assign(batch);
    {
      const Gate gate(stream.get());
      resident.start(streamed, batch);
      EXPECT_EQ(cudaStreamQuery(stream.get()), cudaErrorNotReady) << "the call waited";
      EXPECT_EQ(resident.first_status(), Batch::kPoison) << "the call overtook the stream";
    }
    resident.expect_items(finished(batch));
  });
}

TEST_P(OnAStream, AGraphReplaysACallOnNewData) {
  for_some_calls([&](const Call& call, Index n) {
    const Batch batch = mixed_batch(call, n);
    const DeviceBatch resident(batch, batch.count());

    cuda::check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeGlobal), "capturing");
    EXPECT_NO_THROW(resident.start(streamed, batch));
    cudaGraph_t graph = nullptr;
    cuda::check(cudaStreamEndCapture(stream.get(), &graph), "capturing");
    const Owner<cudaGraph_t> graph_owner(graph, cudaGraphDestroy);
    cudaGraphExec_t replay = nullptr;
    cuda::check(cudaGraphInstantiate(&replay, graph, 0), "instantiating the graph");
    const Owner<cudaGraphExec_t> replay_owner(replay, cudaGraphExecDestroy);
    resident.expect_items(batch);  // Capturing runs nothing.

    for (const std::uint64_t seed : {100, 200}) {
      const Batch fresh = mixed_batch(call, n, seed);
      resident.assign(fresh);
      cuda::check(cudaGraphLaunch(replay, stream.get()), "launching the graph");
      resident.expect_items(finished(fresh));
    }
  });
}

TEST_P(InDeviceMemory, LargeBatchesHaveMoreEntriesThanAnIntCanCount) {
  std::size_t free = 0;
  std::size_t total = 0;
  cuda::check(cudaMemGetInfo(&free, &total), "reading the free memory");
  if (free < std::size_t{24} << 30) GTEST_SKIP() << "needs 24 GiB on the GPU";

  for_each_call(kFunctions, {{4, 16, 40}}, [](const Call& call, Index n) {
    if (!call.type.is_single || call.type.is_complex) return;
    if (call.check && call.function != Function::inv) return;
    // No power of two is a multiple of 7, so an offset that wraps meets another problem.
    constexpr Index kBlock = 7 * 43;
    const Batch block = mixed_batch(call, n, 1, kBlock);
    const Index at_mark = (Index{1} << 31) / (n * n) / kBlock * kBlock;
    const DeviceBatch resident(block, at_mark + 10 * kBlock);
    resident.start(context(), block);
    const Batch expected = finished(block);
    for (const Index first : {Index{0}, at_mark, at_mark + kBlock, at_mark + 9 * kBlock}) {
      resident.expect_items(expected, first);
    }
  });
}

PIVOTRY_TEST_ON(InDeviceMemory, Target::cuda);
PIVOTRY_TEST_ON(OnAStream, Target::cuda);

}  // namespace
}  // namespace pivotry::test
