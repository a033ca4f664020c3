// A JSON object that the command printed. Only its .cpp file compiles the JSON library.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace pivotry::test {

/// Values are named by JSON pointers, such as "/check/passed" or "/phase/0". Asking for one that
/// is missing, or of another type, throws.
class ParsedJson {
 public:
  /// Throws unless `text` is exactly one object, in valid UTF-8.
  explicit ParsedJson(const std::string& text);

  [[nodiscard]] bool has(const std::string& pointer) const { return values_.contains(pointer); }
  [[nodiscard]] bool is_null(const std::string& pointer) const;
  [[nodiscard]] bool flag(const std::string& pointer) const;
  [[nodiscard]] double number(const std::string& pointer) const;
  [[nodiscard]] std::string text(const std::string& pointer) const;
  /// Lists.
  [[nodiscard]] std::vector<std::string> texts(const std::string& pointer) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& pointer) const;

 private:
  using Scalar = std::variant<std::nullptr_t, bool, double, std::string>;

  template <class T>
  const T& get(const std::string& pointer) const;

  template <class T>
  std::vector<T> get_list(const std::string& pointer) const;

  std::string source_;
  std::map<std::string, Scalar> values_;
};

}  // namespace pivotry::test
