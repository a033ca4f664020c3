#include "io/graph/weight_list.hpp"

#include <algorithm>
#include <cmath>

#include "core/host_memory.hpp"
#include "paths/graph/min_plus.hpp"

namespace pivotry::io {
namespace {

template <class T>
constexpr std::int64_t kLargestWeight = paths::kTooFar<T> - 1;

constexpr WeightList::Refusal kNotAWeight =
    "is NaN or minus infinity, which no weight can be; a missing edge is inf";

}  // namespace

void WeightList::reserve(std::size_t count) {
  require_room(count * bytes_of(weights_.type()));
  std::visit([count](auto& values) { values.reserve(count); }, weights_.values);
}

void WeightList::append(const TextScanner& scanner, std::string_view text) {
  const WeightType type = weights_.type();
  const std::optional<Decimal> exact = is_integer(type) ? parse_decimal(text) : std::nullopt;
  const Refusal refusal = exact                     ? append(*exact)
                          : type == WeightType::f32 ? append_parsed<float>(text)
                                                    : append_parsed<double>(text);
  if (!refusal.empty()) scanner.reject(text, "{}", refusal);
}

WeightList::Refusal WeightList::append(Decimal weight) {
  if (weights_.type() == WeightType::f32) push(round_decimal<float>(weight.units, weight.places));
  if (weights_.type() == WeightType::f64) push(round_decimal<double>(weight.units, weight.places));
  if (!is_integer(weights_.type())) return {};

  const int places = std::max(weights_.places, weight.places);
  const std::optional<std::int64_t> units = scale_up(weight.units, places - weight.places);
  const std::optional<std::int64_t> earlier = scale_up(largest_, places - weights_.places);
  constexpr std::int64_t kLimit = kLargestWeight<std::int64_t>;
  if (!units || !earlier || *units < -kLimit || std::max(*units, *earlier) > kLimit) {
    return append_inexact(round_decimal<double>(weight.units, weight.places));
  }
  largest_ = std::max(*earlier, std::abs(*units));
  if (weights_.type() == WeightType::i32 && largest_ > kLargestWeight<std::int32_t>) {
    if (is_type_fixed_) return misfit();
    widen(WeightType::i64);
  }
  if (places != weights_.places) rescale(places);
  if (weights_.type() == WeightType::i32) {
    push(static_cast<std::int32_t>(*units));
  } else {
    push(*units);
  }
  return {};
}

WeightList::Refusal WeightList::append(double weight) {
  if (weight == kNoPath<double>) {
    append_no_edge();
    return {};
  }
  if (!std::isfinite(weight)) return kNotAWeight;
  if (is_integer(weights_.type()) && std::abs(weight) < 0x1p63) {
    if (weight == std::trunc(weight)) return append(Decimal{static_cast<std::int64_t>(weight)});
    if (is_type_fixed_) return "is not a whole number";
  }
  return append_inexact(weight);
}

void WeightList::append_no_edge() {
  std::visit([this]<class T>(const std::vector<T>&) { push(kNoPath<T>); }, weights_.values);
}

template <Weight T>
bool WeightList::append_unchanged(std::span<const T> weights) {
  auto* const values = std::get_if<std::vector<T>>(&weights_.values);
  if (values == nullptr || weights_.places != 0) return false;
  T least = 0;
  T greatest = 0;
  bool has_nan = false;
  for (const T weight : weights) {
    least = std::min(least, weight);
    greatest = std::max(greatest, weight == kNoPath<T> ? 0 : weight);
    has_nan |= std::isnan(weight);
  }
  if (has_nan || least <= -paths::kTooFar<T> || greatest >= paths::kTooFar<T>) return false;
  if constexpr (std::is_integral_v<T>)
    largest_ = std::max<std::int64_t>({largest_, -least, greatest});
  values->insert(values->end(), weights.begin(), weights.end());
  return true;
}

template <class T>
void WeightList::push(T weight) {
  auto& values = std::get<std::vector<T>>(weights_.values);
  if (values.size() == values.capacity()) {
    // Weights of an unknown number are a list, in which each has its two ends beside it.
    constexpr std::size_t kFirstCapacity = 16;
    require_room(values.size() * sizeof(Edge<T>));
    values.reserve(std::max(kFirstCapacity, 2 * values.size()));
  }
  values.push_back(weight);
}

template <class Real>
WeightList::Refusal WeightList::append_parsed(std::string_view text) {
  Real weight = 0;
  const Flaw flaw = parse_number(text, weight);
  if (flaw == Flaw::none) return append_inexact(weight);
  if ((is_infinity(text) && text.front() != '-') || is_one_of(text, {"\u221E", "+\u221E"}))
    return append(kNoPath<double>);
  return flaw == Flaw::not_finite ? kNotAWeight : describe<Real>(flaw);
}

// For a finite weight that no scaled integer holds.
WeightList::Refusal WeightList::append_inexact(double weight) {
  if (is_integer(weights_.type())) {
    if (is_type_fixed_) return misfit();
    widen(WeightType::f64);
  }
  if (weights_.type() == WeightType::f64) {
    push(weight);
    return {};
  }
  float rounded = 0;
  const Flaw flaw = convert_number(weight, rounded);
  if (flaw != Flaw::none) return describe<float>(flaw);
  push(rounded);
  return {};
}

WeightList::Refusal WeightList::misfit() const {
  return weights_.type() == WeightType::i32
             ? "takes the weights, scaled to whole numbers, outside the range of --dtype i32"
             : "takes the weights, scaled to whole numbers, outside the range of --dtype i64";
}

void WeightList::widen(WeightType type) {
  Weights wider = empty_weights(type, weights_.places);
  std::visit(
      [&]<class From, class To>(const std::vector<From>& from, std::vector<To>& to) {
        require_room(weights_.bytes() + (from.capacity() * sizeof(To)));
        to.reserve(from.capacity());
        for (const From weight : from)
          to.push_back(paths::convert_weight<To>(weight, weights_.places));
      },
      weights_.values, wider.values);
  weights_ = std::move(wider);
}

// The caller has made sure that every weight still fits.
void WeightList::rescale(int places) {
  // A factor past 64 bits can only meet zeros.
  const std::int64_t factor = scale_up(1, places - weights_.places).value_or(0);
  std::visit(
      [factor]<class T>(std::vector<T>& values) {
        for (T& weight : values) {
          if (weight != kNoPath<T>) weight *= static_cast<T>(factor);
        }
      },
      weights_.values);
  weights_.places = places;
}

#define PIVOTRY_INSTANTIATE(T) template bool WeightList::append_unchanged(std::span<const T>);
PIVOTRY_FOR_EACH_WEIGHT(PIVOTRY_INSTANTIATE)
#undef PIVOTRY_INSTANTIATE

std::vector<std::string> numbered_labels(const InputStream& stream, Index vertices, Index first) {
  core::require_memory(fmt::format("labelling the {} vertices of {}", vertices, stream.name()),
                       static_cast<double>(vertices) * sizeof(std::string), stream.room());
  if (!std::in_range<Vertex>(vertices)) stream.fail("{} vertices are too many", vertices);
  std::vector<std::string> labels(vertices);
  for (std::string& label : labels) label = std::to_string(first++);
  return labels;
}

}  // namespace pivotry::io
