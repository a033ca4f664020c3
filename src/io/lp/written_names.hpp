// Names for a file: the model's own, but for those that its format cannot hold.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text/name_table.hpp"
#include "pivotry/io/lp.hpp"

namespace pivotry::io {

/// The rows or the columns.
struct Axis {
  std::string_view one;
  char letter;
  std::vector<std::string> LinearProgram::* names;
};

inline constexpr Axis kRows = {"row", 'c', &LinearProgram::row_names};
inline constexpr Axis kColumns = {"column", 'x', &LinearProgram::column_names};

/// What a format demands of one axis. In every format a name is distinct, not empty, not absurdly
/// long, and free of blanks and control characters.
struct NameRules {
  /// Beside such a name. It must hold every word of letters and digits after an underscore.
  bool (*holds)(std::string_view name, const NameTable& others);
  /// Replaces the characters that it never allows.
  std::string (*respelled)(std::string name);
  /// The name, if any, beside which this one would not hold.
  std::string_view (*rival_of)(std::string_view name);
};

struct Renaming {
  std::string_view axis;
  Index index;
  std::string from;
  std::string to;
};

/// Gives each name that breaks the rules a similar one that does not.
void fit_names(LinearProgram& program, const Axis& axis, const NameRules& rules,
               std::vector<Renaming>& renamings);

/// Adds a warning unless there are none, and returns a line for each that starts with `comment`.
[[nodiscard]] std::string state_renamings(const std::vector<Renaming>& renamings,
                                          std::string_view format, char comment,
                                          std::vector<std::string>& warnings);

[[nodiscard]] std::string default_name(const Axis& axis, Index index);
/// `name`, or the first of name_2, name_3, … that is not taken.
[[nodiscard]] std::string unused_name(const std::string& name, const NameTable& taken);
/// A model's name, as a short line that no reader takes for a spreadsheet's.
[[nodiscard]] std::string written_title(std::string_view name);

}  // namespace pivotry::io
