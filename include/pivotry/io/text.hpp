// Users' text as messages show it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pivotry::io {

/// Makes `bytes` safe for a terminal and for JSON: control characters, direction overrides,
/// other invisible characters and whatever is not UTF-8 become `\xNN`.
[[nodiscard]] std::string printable(std::string_view bytes);

/// A piece of a file as a message shows it: printable, in quotes, and cut short if it is long.
[[nodiscard]] std::string excerpt(std::string_view bytes);

/// Such as "1 entry" or "3 entries".
[[nodiscard]] std::string count_of(std::int64_t count, std::string_view one, std::string_view many);

}  // namespace pivotry::io
