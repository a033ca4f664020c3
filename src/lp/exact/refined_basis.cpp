#include "lp/exact/refined_basis.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "lp/exact/modular_equations.hpp"

namespace pivotry::lp {
namespace {

// Relative to the largest entry, a correction at which they may stall.
constexpr double kStalledAtMost = 1e-20;

// A sample falls short of the true change by this factor about once in a few hundred times.
constexpr double kSampleFactor = 64;
constexpr int kSamples = 2;

// correct() improves the entries, and returns the corrections that it made.
template <class Correct>
std::optional<Refined> refine(std::vector<DoubleDouble> entries, Correct correct) {
  for (double last = kInfinity;;) {
    double change = 0;
    for (const double correction : correct(entries)) {
      if (!std::isfinite(correction)) return std::nullopt;
      change = std::max(change, std::abs(correction));
    }
    double scale = 0;
    for (const DoubleDouble& entry : entries) scale = std::max(scale, size_of(entry));
    if (change > kConverged * scale && change < last / kLeastShrinkage) {
      last = change;
      continue;
    }
    if (change > kStalledAtMost * scale) return std::nullopt;
    return Refined{std::move(entries), refined_error(change, scale)};
  }
}

// Always seeded alike, so that runs repeat.
class Noise {
 public:
  double within(double size) {
    return size * (2 * static_cast<double>(random_()) / std::mt19937::max() - 1);
  }

 private:
  std::mt19937 random_;
};

void raise(double& blur, double sample) {
  blur = std::max(blur, kSampleFactor * std::abs(sample));
}

}  // namespace

std::optional<Refined> RefinedBasis::primal(std::vector<DoubleDouble> v) const {
  const State& s = vertex_.state();
  return refine(std::move(v), [&](std::vector<DoubleDouble>& entries) {
    std::vector<double> corrections = to_doubles<DoubleDouble>(residuals(program_, entries));
    vertex_.ftran(corrections);
    for (int i = 0; i < s.rows; ++i) entries[s.basic[i]] += corrections[i];
    return corrections;
  });
}

std::optional<Refined> RefinedBasis::dual(std::span<const double> targets) const {
  const State& s = vertex_.state();
  const int n = program_.columns();
  std::vector<DoubleDouble> y(s.rows);
  for (int i = 0; i < s.rows; ++i) {
    if (s.place[n + i] == Place::basic) y[i] = -targets[n + i];
  }
  return refine(std::move(y), [&](std::vector<DoubleDouble>& entries) {
    std::vector<double> corrections(s.rows);
    program_.matrix.for_each_index(s.rows, [&](Index i) {
      const int j = s.basic[i];
      if (j < n) corrections[i] = to_double(targets[j] - price(program_, j, entries).value);
    });
    vertex_.btran(corrections);
    for (int i = 0; i < s.rows; ++i) {
      if (s.place[n + i] != Place::basic) entries[i] += corrections[i];
    }
    return corrections;
  });
}

bool RefinedBasis::is_singular() const {
  const State& s = vertex_.state();
  Noise noise;
  std::vector<double> probe(s.rows);
  for (double& entry : probe) entry = noise.within(1);
  vertex_.ftran(probe);
  if (std::ranges::all_of(probe, [](double entry) { return std::abs(entry) < kSuspectInverse; }))
    return false;
  return lp::is_singular(program_.matrix.view(), std::span(s.basic, s.rows));
}

std::vector<double> RefinedBasis::primal_blur(std::span<const double> of_rows,
                                              std::span<const double> of_values) const {
  const State& s = vertex_.state();
  Noise noise;
  std::vector<double> blur(s.variables);
  std::vector<double> moved(s.variables);
  for (int sample = 0; sample < kSamples; ++sample) {
    for (std::size_t j = 0; j < of_values.size(); ++j) {
      if (of_values[j] != 0) moved[j] = noise.within(of_values[j]);
    }
    std::vector<double> change = program_.matrix.times(moved);
    for (int i = 0; i < s.rows; ++i) {
      change[i] += noise.within(of_rows[i]) - moved[program_.columns() + i];
    }
    vertex_.ftran(change);
    for (int i = 0; i < s.rows; ++i) raise(blur[s.basic[i]], change[i]);
  }
  return blur;
}

std::vector<double> RefinedBasis::dual_blur(std::span<const double> of_targets) const {
  const State& s = vertex_.state();
  const int n = program_.columns();
  Noise noise;
  std::vector<double> blur(s.variables);
  std::vector<double> change(s.rows);
  for (int sample = 0; sample < kSamples; ++sample) {
    for (int i = 0; i < s.rows; ++i) change[i] = noise.within(of_targets[s.basic[i]]);
    vertex_.btran(change);
    program_.matrix.for_each_index(s.variables, [&](Index j) {
      if (s.place[j] == Place::basic) return;
      raise(blur[j], j < n ? program_.matrix.dot(j, change) : change[j - n]);
    });
  }
  return blur;
}

}  // namespace pivotry::lp
