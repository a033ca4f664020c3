// The dictionary that NetworkX writes after each edge.
#include <fmt/format.h>

#include "io/graph/edge_list.hpp"

namespace pivotry::io {

std::optional<std::string_view> find_attribute(std::string_view dictionary, std::string_view key) {
  const std::string start = fmt::format("'{}':", key);
  char quote = 0;
  int depth = 0;
  for (std::size_t at = 0; at < dictionary.size(); ++at) {
    const char c = dictionary[at];
    if (quote != 0) {
      if (c == '\\') ++at;
      if (c == quote) quote = 0;
    } else if (depth == 1 && dictionary.substr(at).starts_with(start)) {
      std::string_view value = trim(dictionary.substr(at + start.size()));
      // NumPy 2 shows a scalar as "np.float64(1.5)".
      if (value.starts_with("np.")) value.remove_prefix(value.find('(') + 1);
      return value.substr(0, value.find_first_of(",)}"));
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '{' || c == '}') {
      depth += c == '{' ? 1 : -1;
    }
  }
  return std::nullopt;
}

}  // namespace pivotry::io
