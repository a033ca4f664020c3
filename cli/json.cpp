#include "json.hpp"

#include <nlohmann/json.hpp>

#include "io/text.hpp"

namespace pivotry::cli::json {
namespace {

using Json = nlohmann::ordered_json;

struct Convert {
  Json operator()(const auto& scalar) const { return scalar; }

  Json operator()(const List& list) const {
    Json json = Json::array();
    for (const Value& value : list) json.push_back(std::visit(*this, value));
    return json;
  }

  Json operator()(const Object& object) const {
    Json json = Json::object();
    for (const auto& [key, value] : object) json[key] = std::visit(*this, value);
    return json;
  }
};

}  // namespace

std::string to_text(const Object& object) {
  constexpr int kOneLine = -1;
  const Json json = Convert{}(object);
  std::string text =
      json.dump(kOneLine, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
  if (io::printable(text) == text) return text;
  // JSON lets some control characters stand as they are, and a terminal might obey them.
  return json.dump(kOneLine, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace);
}

}  // namespace pivotry::cli::json
