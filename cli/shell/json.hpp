// JSON values, so that a command can report them without compiling the JSON library.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace pivotry::cli::json {

struct Value;
struct Field;
using List = std::vector<Value>;
using Object = std::vector<Field>;

/// A list that may run to millions, which copies of a report share. A complex number is [re, im].
template <class T>
using Numbers = std::shared_ptr<const std::vector<T>>;

template <class T>
[[nodiscard]] Numbers<T> numbers(std::vector<T> values) {
  return std::make_shared<const std::vector<T>>(std::move(values));
}

struct Value : std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, List, Object,
                            Numbers<std::int64_t>, Numbers<double>, Numbers<std::complex<double>>> {
  using variant::variant;
};

struct Field {
  std::string key;
  Value value;
};

/// One line, with the keys in order. Non-finite numbers become null, and invalid UTF-8 \xNN.
[[nodiscard]] std::string to_text(const Object& object);

}  // namespace pivotry::cli::json
