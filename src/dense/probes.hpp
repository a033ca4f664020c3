// The seeded vectors that checks multiply by. A product with a few vectors costs O(n²), yet a wrong
// matrix almost surely gives a wrong product.
//
// Freivalds, "Probabilistic machines can use less running time", 1977.
#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.hpp"
#include "dense/steps.hpp"
#include "pivotry/dense.hpp"

namespace pivotry::dense {

/// The check of an answer that has no entries.
inline constexpr ResidualCheck kNothingToCheck{true, 0, 0};

/// kProbeCount vectors in double precision, one after another, on the host or in the back end.
template <class T>
using HostProbes = std::vector<core::Wide<T>>;
template <class T>
using Probes = core::Buffer<core::Wide<T>>;

/// Real entries of either sign, between 1/2 and 1 in size, so that no column goes untested.
template <class T>
HostProbes<T> random_probes(Index length, std::uint64_t seed) {
  HostProbes<T> probes(kProbeCount * length);
  for (auto& entry : probes) {
    std::uint64_t bits = seed += 0x9e3779b97f4a7c15;  // SplitMix64
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    const double centred = static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-64;
    entry = centred + std::copysign(0.5, centred);
  }
  return probes;
}

/// The first of them, in T.
template <class T>
std::vector<T> random_probe(Index length, std::uint64_t seed) {
  const HostProbes<T> probes = random_probes<T>(length, seed);
  std::vector<T> probe(length);
  for (Index i = 0; i < length; ++i) probe[i] = core::convert<T>(probes[i]);
  return probe;
}

template <class T>
Probes<T> multiply_probes(Steps<T>& steps, Scaled<T> a, const Probes<T>& probes,
                          Part part = Part::whole) {
  const Index rows = a.matrix.rows();
  const Index columns = a.matrix.columns();
  Probes<T> products(steps.backend(), kProbeCount * rows);
  steps.reduce_rows(a, ProbeProduct<T>{part,
                                       {probes.data(), kProbeCount, columns, columns},
                                       {products.data(), kProbeCount, rows, rows}});
  return products;
}

/// A bound on the memory that a job's vectors take: exponents, pivots, norms and probes.
inline double vector_bytes(Index length) {
  return 512 * static_cast<double>(length) + (1 << 17);
}

}  // namespace pivotry::dense
