#include "cli/parsed_json.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

namespace pivotry::test {

ParsedJson::ParsedJson(const std::string& text) : source_(text) {
  const auto json = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object()) throw std::runtime_error("not one JSON object: " + text);
  const nlohmann::json flat = json.flatten();
  for (const auto& [pointer, value] : flat.items()) {
    Scalar& scalar = values_[pointer];
    if (value.is_boolean()) scalar = value.get<bool>();
    if (value.is_number()) scalar = value.get<double>();
    if (value.is_string()) scalar = value.get<std::string>();
  }
}

template <class T>
const T& ParsedJson::get(const std::string& pointer) const {
  const T* const value = has(pointer) ? std::get_if<T>(&values_.at(pointer)) : nullptr;
  if (value == nullptr) throw std::runtime_error("no fitting " + pointer + " in " + source_);
  return *value;
}

template <class T>
std::vector<T> ParsedJson::get_list(const std::string& pointer) const {
  std::vector<T> list;
  const auto next = [&] { return pointer + "/" + std::to_string(list.size()); };
  while (has(next())) list.push_back(get<T>(next()));
  return list;
}

bool ParsedJson::is_null(const std::string& pointer) const {
  return has(pointer) && std::holds_alternative<std::nullptr_t>(values_.at(pointer));
}

bool ParsedJson::flag(const std::string& pointer) const {
  return get<bool>(pointer);
}

double ParsedJson::number(const std::string& pointer) const {
  return get<double>(pointer);
}

std::string ParsedJson::text(const std::string& pointer) const {
  return get<std::string>(pointer);
}

std::vector<std::string> ParsedJson::texts(const std::string& pointer) const {
  return get_list<std::string>(pointer);
}

std::vector<double> ParsedJson::numbers(const std::string& pointer) const {
  return get_list<double>(pointer);
}

}  // namespace pivotry::test
