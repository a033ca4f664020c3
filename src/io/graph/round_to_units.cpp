#include "io/graph/round_to_units.hpp"

#include <cmath>
#include <limits>

namespace pivotry::io {
namespace {

template <class Real>
class Rounder {
 public:
  Rounder(int places, Index terms, double largest_distance)
      : places_(places),
        scale_(std::pow(10.0, places)),
        // Scaling rounds too, and takes up to three of the bits that tell units apart.
        resolved_(std::ldexp(1.0, std::numeric_limits<Real>::digits - (places == 0 ? 0 : 3))),
        drift_(static_cast<double>(terms) * std::numeric_limits<Real>::epsilon() *
               largest_distance * scale_) {}

  std::optional<std::int64_t> operator()(Real distance) const {
    const double scaled = distance * scale_;
    if (!(std::abs(scaled) < resolved_)) return std::nullopt;
    const std::int64_t units = std::llrint(scaled);
    const bool is_near = drift_ < 0.5 && std::abs(scaled - static_cast<double>(units)) <= drift_;
    if (is_near || round_decimal<Real>(units, places_) == distance) return units;
    return std::nullopt;
  }

 private:
  int places_;
  double scale_;
  double resolved_;  // Below this many units, a Real tells each from the next.
  double drift_;     // How many units rounding can move a distance.
};

template <class T, class ToUnits>
std::optional<Weights> gather(const std::vector<T>& distances, int places, WeightList& list,
                              const ToUnits& to_units) {
  list.reserve(distances.size());
  for (const T distance : distances) {
    if (distance == kNoPath<T>) {
      list.append_no_edge();
      continue;
    }
    const std::optional<std::int64_t> units = to_units(distance);
    if (!units || !list.append(Decimal{*units}).empty()) return std::nullopt;
  }
  Weights result = list.take();
  if (!is_integer(result.type())) return std::nullopt;
  result.places = places;
  return result;
}

}  // namespace

std::optional<Weights> round_to_units(const Weights& distances, int places, Index terms,
                                      WeightList units) {
  const double largest = largest_magnitude(distances) / std::pow(10.0, distances.places);
  return std::visit(
      [&]<class T>(const std::vector<T>& values) {
        using Real = std::conditional_t<std::is_integral_v<T>, double, T>;
        const Rounder<Real> round(places, terms, largest);
        return gather(values, places, units, [&](T distance) {
          if constexpr (std::is_integral_v<T>) {
            if (distances.places <= places) return scale_up(distance, places - distances.places);
          }
          return round(paths::convert_weight<Real>(distance, distances.places));
        });
      },
      distances.values);
}

}  // namespace pivotry::io
