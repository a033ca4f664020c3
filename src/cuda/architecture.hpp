// Which instructions the kernels really run as. Nothing here needs a CUDA header.
#pragma once

namespace pivotry::cuda {

class Backend;

/// Both are compute capabilities, such as 86. They differ where a build runs on a later card than
/// it was made for.
struct Architecture {
  int ptx;   ///< What the source was compiled for: a tenth of its __CUDA_ARCH__.
  int card;  ///< Whose instructions that PTX became, in the build or in the driver.
};

/// The oldest that Pivotry supports.
inline constexpr Architecture kTuring{75, 75};

/// That of the back end's kernels, or kTuring if a test forces the portable ones. The device must
/// be current.
[[nodiscard]] Architecture architecture_of(const Backend& backend);

}  // namespace pivotry::cuda
