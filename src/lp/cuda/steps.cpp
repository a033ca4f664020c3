#include "lp/steps.hpp"

#include "pivotry/error.hpp"

namespace pivotry::lp {

std::unique_ptr<Steps> make_cuda_steps(Context&, cuda::Backend&, const Program&, const Tuning&) {
  throw DeviceError("linear programs do not run on the GPU yet");
}

}  // namespace pivotry::lp
