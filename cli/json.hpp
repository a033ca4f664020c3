// JSON values, so that a command can report them without compiling the JSON library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace pivotry::cli::json {

struct Value;
struct Field;
using List = std::vector<Value>;
using Object = std::vector<Field>;

struct Value : std::variant<std::nullptr_t, bool, std::int64_t, double, std::string, List, Object> {
  using variant::variant;
};

struct Field {
  std::string key;
  Value value;
};

/// One line, with the keys in order. Non-finite numbers become null, and invalid UTF-8 U+FFFD.
[[nodiscard]] std::string to_text(const Object& object);

}  // namespace pivotry::cli::json
