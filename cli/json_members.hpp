// Reads a JSON file of nested objects, in time proportional to its size.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace pivotry::cli::json {

struct Member {
  /// A boolean, a list or an object.
  struct Other {};

  std::string key;
  std::variant<std::nullptr_t, double, std::string, Other> value;
};

/// The members of each object in the file's order, repeated keys too. The outermost object is "",
/// and the others are named like "/basis/rows". Those in lists, or deeper than that, are left out.
using Members = std::map<std::string, std::vector<Member>>;

/// Reads `path`, or standard input for "-". Throws InputError unless it is one JSON object.
[[nodiscard]] Members read_members(const std::string& path);

}  // namespace pivotry::cli::json
