#include "json.hpp"

#include <nlohmann/json.hpp>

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
  return Convert{}(object).dump(kOneLine, ' ', /*ensure_ascii=*/false,
                                Json::error_handler_t::replace);
}

}  // namespace pivotry::cli::json
