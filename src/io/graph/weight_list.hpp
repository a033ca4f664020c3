// Gathers a file's weights in the narrowest type that holds them all exactly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "io/text/text_scanner.hpp"
#include "paths/graph/weights.hpp"

namespace pivotry::io {

/// Starts as i32, and scales and widens what it holds as later weights require. Whatever allocates
/// throws MemoryError first if there is no room.
class WeightList {
 public:
  /// Why a value cannot be a weight, as the end of a sentence about it. Empty if it can.
  using Refusal = std::string_view;

  /// A `type` is kept to, and weights that it cannot hold are refused.
  WeightList(Source source, std::optional<WeightType> type)
      : source_(std::move(source)),
        is_type_fixed_(type),
        weights_(empty_weights(type.value_or(WeightType::i32))) {}

  /// For a count that the file states. Pages are touched only as weights arrive.
  void reserve(std::size_t count);

  /// "inf" is no edge. Throws InputError through `scanner` for text that is no weight.
  void append(const TextScanner& scanner, std::string_view text);
  [[nodiscard]] Refusal append(Decimal weight);
  /// Infinity is no edge.
  [[nodiscard]] Refusal append(double weight);
  void append_no_edge();

  /// The fast way in for binary data. It takes all of `weights` or none, and says which.
  template <Weight T>
  [[nodiscard]] bool append_unchanged(std::span<const T> weights);

  [[nodiscard]] std::size_t size() const { return weights_.size(); }
  [[nodiscard]] Weights take() { return std::move(weights_); }

 private:
  template <class T>
  void push(T weight);
  template <class Real>
  [[nodiscard]] Refusal append_parsed(std::string_view text);
  [[nodiscard]] Refusal append_inexact(double weight);
  [[nodiscard]] Refusal misfit() const;
  void widen(WeightType type);
  void rescale(int places);
  void require_room(std::size_t bytes) const { source_.require_room(static_cast<double>(bytes)); }

  Source source_;
  bool is_type_fixed_;
  Weights weights_;
  // The largest magnitude so far, while the weights are integers.
  std::int64_t largest_ = 0;
};

/// The labels `first`, `first` + 1, and so on. Throws MemoryError if the stream leaves no room.
[[nodiscard]] std::vector<std::string> numbered_labels(const InputStream& stream, Index vertices,
                                                       Index first);

}  // namespace pivotry::io
