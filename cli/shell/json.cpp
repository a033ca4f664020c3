#include "shell/json.hpp"

#include <nlohmann/json.hpp>
#include <tuple>

#include "pivotry/io/json_tree.hpp"
#include "pivotry/io/text.hpp"

namespace pivotry::cli::json {
namespace {

using Json = nlohmann::ordered_json;

struct ToJson {
  template <class Scalar>
  Json operator()(Scalar scalar) const {
    return scalar;
  }

  Json operator()(std::complex<double> number) const { return {number.real(), number.imag()}; }

  // With U+FFFD for each byte that is not UTF-8, different labels would become one.
  Json operator()(const std::string& text) const try {
    std::ignore = Json(text).dump();
    return text;
  } catch (const Json::type_error&) {
    return io::printable(text);
  }

  Json operator()(const Value& value) const { return std::visit(*this, value); }

  template <class T>
  Json operator()(const std::vector<T>& list) const {
    Json array = Json::array();
    for (const T& element : list) array.push_back((*this)(element));
    return array;
  }

  template <class T>
  Json operator()(const Numbers<T>& list) const {
    return (*this)(*list);
  }

  Json operator()(const Object& fields) const {
    Json::object_t object;
    object.reserve(fields.size());  // Growing would copy the values.
    for (const Field& field : fields) object.emplace(field.key, (*this)(field.value));
    return object;
  }
};

}  // namespace

std::string to_text(const Object& object) {
  constexpr int kOneLine = -1;
  const io::detail::Tree<Json> tree{ToJson{}(object)};
  const std::string text = tree.root.dump(kOneLine);
  // JSON lets some control characters stand as they are, and a terminal might obey them.
  return io::printable(text) == text ? text : tree.root.dump(kOneLine, ' ', /*ensure_ascii=*/true);
}

}  // namespace pivotry::cli::json
