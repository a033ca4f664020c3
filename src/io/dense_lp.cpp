#include "io/dense_lp.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "io/lp_conventions.hpp"
#include "io/table_cells.hpp"
#include "io/text.hpp"

namespace pivotry::io {
namespace {

// The numbers of the file, wherever its lines break.
class NumberStream {
 public:
  NumberStream(TextScanner& scanner, Assumptions& assumptions) : scanner_(scanner) {
    for (std::string_view line; next_table_line(scanner_, line);) {
      if (opens_dense_lp(line)) {
        split_fields(line, kBlanks, fields_);
        return;
      }
      assumptions.note(trim(line), "comes before the sizes, and is ignored");
    }
  }

  [[nodiscard]] bool is_at_end() {
    if (is_between_lines()) {
      std::string_view line;
      if (!next_table_line(scanner_, line)) return true;
      split_fields(line, kBlanks, fields_);
      next_ = 0;
    }
    return false;
  }
  [[nodiscard]] bool is_between_lines() const { return next_ == fields_.size(); }

  // `part` names what is being read.
  std::string_view take(std::string_view part) {
    if (is_at_end()) scanner_.fail(fmt::format("truncated: the file ends inside {}", part));
    return unquote(fields_[next_++]);
  }

 private:
  TextScanner& scanner_;
  Fields fields_;
  std::size_t next_ = 0;
};

std::vector<std::string> numbered_names(char letter, Index count) {
  std::vector<std::string> names;
  names.reserve(static_cast<std::size_t>(count));
  for (Index number = 1; number <= count; ++number)
    names.push_back(fmt::format("{}{}", letter, number));
  return names;
}

}  // namespace

bool opens_dense_lp(std::string_view line) {
  Fields fields;
  split_fields(line, kBlanks, fields);
  return !fields.empty() && std::ranges::all_of(fields, [](std::string_view field) {
    return kind_of(field, kBlanks) == CellKind::number;
  });
}

LinearProgram read_dense_lp(TextScanner& scanner) {
  Assumptions assumptions(scanner);
  NumberStream numbers(scanner, assumptions);
  const Index m = scanner.whole_number(numbers.take("the sizes"));
  const Index n = scanner.whole_number(numbers.take("the sizes"));
  if (std::max(m, n) > std::numeric_limits<std::int32_t>::max()) {
    scanner.fail(fmt::format("{} by {} is beyond the limit of 2^31 - 1 rows or columns", m, n));
  }

  // Nothing is allocated ahead of the numbers, so wrong sizes cost no memory.
  const auto read_list = [&](std::string_view part, Index count, const auto& store) {
    for (Index at = 0; at < count; ++at) store(at, scanner.number<double>(numbers.take(part)));
    if (numbers.is_between_lines()) return;
    assumptions.note(part,
                     "ends in the middle of a line; the order must be m, n, c, b and A by rows");
  };
  LinearProgram program;
  read_list("c", n, [&](Index, double cost) { program.costs.push_back(cost); });
  read_list("b", m, [&](Index, double side) { program.row_lower.push_back(side); });
  for (Index row = 1; row <= m; ++row) {
    read_list(fmt::format("row {} of A", row), n, [&](Index column, double value) {
      if (value == 0) return;
      program.indices.push_back(static_cast<std::uint32_t>(column));
      program.values.push_back(value);
    });
    program.offsets.push_back(std::ssize(program.values));
  }
  if (!numbers.is_at_end()) {
    scanner.fail(fmt::format("the file goes on after the {} by {} model that it announces", m, n));
  }

  program.sense = lp::Sense::maximize;
  program.layout = Layout::row_major;
  program.row_names = numbered_names('c', m);
  program.column_names = numbered_names('x', n);
  program.row_upper = program.row_lower;
  program.column_lower.assign(program.costs.size(), 0);
  program.column_upper.assign(program.costs.size(), lp::kInfinity);
  program.warnings = assumptions.warnings();
  return program;
}

}  // namespace pivotry::io
