#include "pivotry/io/source.hpp"

#include <algorithm>

#include "core/host_memory.hpp"
#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::io {

void Source::set_delimiter(std::string_view text) {
  if (text == "tab" || text == "\\t") text = "\t";
  if (text == "space") text = " ";
  if (text.size() != 1 || text == "\"")
    throw UsageError("expected one character, tab or space, not " + excerpt(text));
  delimiter = text.front();
}

void Source::set_decimal(std::string_view text) {
  if (text != "." && text != ",")
    throw UsageError("expected . or , for decimals, not " + excerpt(text));
  decimal = text.front();
}

std::string Source::name() const {
  return path == "-" ? "standard input" : printable(path);
}

std::size_t Source::room() const {
  const std::size_t available = core::available_host_memory();
  return memory_limit == 0 ? available : std::min(available, memory_limit);
}

void Source::require_room(double bytes) const {
  const bool is_within_limit = memory_limit == 0 || bytes <= static_cast<double>(memory_limit);
  if (!is_within_limit || !core::host_has_room(bytes))
    core::require_memory("reading " + name(), bytes, room());
}

}  // namespace pivotry::io
