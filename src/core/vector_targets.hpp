// The instruction sets to compile for. Include this before any of Highway's headers.
#pragma once

// Register tiles and complex numbers are made of vectors, which sizeless vectors cannot be. SSSE3
// alone is too rare to repay its compile time.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
