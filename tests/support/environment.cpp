#include "support/environment.hpp"

#include <cstdlib>
#include <map>
#include <string_view>

#include "core/dispatch.hpp"

namespace pivotry::test {
namespace {

// Destroys the shared contexts while the CUDA runtime is still there.
class SharedContexts : public testing::Environment {
 public:
  void TearDown() override { contexts.clear(); }
  std::map<Target, Context> contexts;
};

auto* const kShared =
    static_cast<SharedContexts*>(testing::AddGlobalTestEnvironment(new SharedContexts));

}  // namespace

std::string to_string(Target target) {
  if (target == Target::cpu) return "cpu";
  return target == Target::cuda ? "cuda" : "cuda_portable";
}

Context make_context(Target target, const ContextOptions& options) {
  Context context(target == Target::cpu ? Device::cpu() : Device::cuda(), options);
  if (target == Target::cuda_portable) core::Backend::of(context).force_portable_kernels();
  return context;
}

Context& shared_context(Target target) {
  auto& contexts = kShared->contexts;
  if (!contexts.contains(target)) contexts.emplace(target, make_context(target));
  return contexts.at(target);
}

void require_gpu() {
  if (cuda_device_count() > 0) return;
  const char* const required = std::getenv("PIVOTRY_REQUIRE_GPU");
  if (required != nullptr && std::string_view(required) == "1") {
    FAIL() << "PIVOTRY_REQUIRE_GPU=1, but " << core::why_no_gpu();
  }
  GTEST_SKIP() << "needs a GPU: " << core::why_no_gpu();
}

void OnTarget::SetUp() {
  if (GetParam() != Target::cpu) require_gpu();
}

}  // namespace pivotry::test
