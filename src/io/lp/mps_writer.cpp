// Writes MPS, with one entry to a line. Its fields stand in the fixed format's columns as far as
// they fit, and if all do, names may hold blanks.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "io/lp/model_builder.hpp"
#include "io/lp/written_model.hpp"
#include "io/lp/written_names.hpp"
#include "io/text/number.hpp"

namespace pivotry::io {
namespace {

using lp::kInfinity;

constexpr std::size_t kFixedNameWidth = 8;
constexpr std::size_t kFixedNumberWidth = 12;

// Our reader takes a quote for a spreadsheet's.
bool holds_row(std::string_view name, const NameTable& /*others*/) {
  return name.front() != '"' && to_lower(name) != "'marker'";
}

// HiGHS takes these for sections, wherever in a line they start.
bool holds_column(std::string_view name, const NameTable& /*others*/) {
  return name.front() != '"' &&
         !is_one_of(to_lower(name), {"name", "objsense", "qsection", "qcmatrix", "csection"});
}

constexpr NameRules kRowRules = {holds_row, [](std::string name) { return name; },
                                 [](std::string_view name) { return name; }};
constexpr NameRules kColumnRules = {holds_column, kRowRules.respelled, kRowRules.rival_of};

// Whether some name has a blank inside it, and the fixed format holds them all.
bool names_suit_fixed_format(const LinearProgram& program) {
  bool has_blank = false;
  for (const auto& [axis, rules] : {std::pair(kRows, kRowRules), {kColumns, kColumnRules}}) {
    NameTable seen;
    for (const std::string& name : program.*axis.names) {
      const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"'; };
      const bool opens_comment = (' ' + name).find(" $") != std::string::npos;
      if (name.empty() || name.size() > kFixedNameWidth || trim(name) != name || opens_comment ||
          !std::ranges::all_of(name, is_plain) || !rules.holds(name, seen) || !seen.add(name)) {
        return false;
      }
      has_blank = has_blank || name.find(' ') != std::string::npos;
    }
  }
  return has_blank;
}

struct MpsRow {
  std::string_view type;
  double side;
  double range = 0;
};

double rounded_to(int digits, double value) {
  std::array<char, 32> text{};
  const char* const end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, digits - 1).ptr;
  std::from_chars(text.data(), end, value);
  return value;
}

// Readers add the range to the right-hand side, and round. This is the shortest range from which
// that gives the other bound, if there is one.
std::optional<MpsRow> exact_range(double lower, double upper) {
  const auto with = [&](double range) -> std::optional<MpsRow> {
    if (std::isinf(as_bound(range))) return std::nullopt;
    if (lower + range == upper) return MpsRow{"G", lower, range};
    if (upper - range == lower) return MpsRow{"L", upper, range};
    return std::nullopt;
  };
  const double width = upper - lower;
  for (int digits = 1; digits <= std::numeric_limits<double>::max_digits10; ++digits) {
    if (const auto row = with(rounded_to(digits, width))) return row;
  }
  const auto wider = with(std::nextafter(width, kInfinity));
  return wider ? wider : with(std::nextafter(width, 0));
}

// The smaller bound stays, and the larger moves outward.
MpsRow widened_range(double lower, double upper) {
  const bool keeps_lower = std::abs(lower) <= std::abs(upper);
  double range = upper - lower;
  if (keeps_lower ? lower + range < upper : upper - range > lower)
    range = std::nextafter(range, kInfinity);
  return {keeps_lower ? "G" : "L", keeps_lower ? lower : upper, range};
}

// The rows whose bounds are crossed, or so far apart that a range would be read as infinite.
std::vector<Index> rows_without_range(const LinearProgram& program) {
  std::vector<Index> rows;
  for (Index i = 0; i < program.rows(); ++i) {
    const double width = program.row_upper[i] - program.row_lower[i];
    if (width < 0 ||
        (std::isfinite(width) && std::isinf(as_bound(std::nextafter(width, kInfinity)))))
      rows.push_back(i);
  }
  return rows;
}

// Readers drop a free row of type N, and keep one whose bound is infinite.
std::vector<MpsRow> mps_rows(const LinearProgram& program, std::vector<std::string>& warnings) {
  std::vector<MpsRow> rows;
  std::vector<Index> widened;
  for (Index i = 0; i < program.rows(); ++i) {
    const double lower = program.row_lower[i];
    const double upper = program.row_upper[i];
    if (std::isinf(lower)) {
      rows.push_back({"L", std::min(upper, kWrittenInfinity)});
    } else if (std::isinf(upper) || lower == upper) {
      rows.push_back({lower == upper ? "E" : "G", lower});
    } else {
      const std::optional<MpsRow> exact = exact_range(lower, upper);
      rows.push_back(exact.value_or(widened_range(lower, upper)));
      if (!exact) widened.push_back(i);
    }
  }
  if (!widened.empty()) {
    warnings.push_back(fmt::format(
        "MPS holds a range as a bound and a width, and for {}, such as {}, no width gives the "
        "other bound exactly, so that moves outward by up to two units in its last place",
        count_of(std::ssize(widened), "row", "rows"), excerpt(program.row_names[widened.front()])));
  }
  return rows;
}

class MpsWriter {
 public:
  // Without a file it only finds out whether the numbers fit the fixed format.
  MpsWriter(OutputFile* file, const LinearProgram& program, const std::vector<MpsRow>& rows,
            bool is_fixed)
      : file_(file), program_(program), rows_(rows), is_fixed_(is_fixed) {
    NameTable names(program.row_names);
    for (const std::string& name : program.column_names) names.add(name);
    // A blank in the first row's name tells a reader at once that the format is fixed.
    objective_ = unused_name(is_fixed ? "OB J" : "obj", names);
    right_sides_ = unused_name("RHS", names);
    ranges_ = unused_name("RNG", names);
    bounds_ = unused_name("BND", names);
  }

  // Whether every field fitted the fixed format.
  bool write() {
    write_text(program_.name.empty() ? "NAME\n" : "NAME          " + program_.name + '\n');
    if (program_.sense == lp::Sense::maximize) write_text("OBJSENSE\n  MAX\n");
    write_text("ROWS\n");
    write_card("N", objective_);
    for (Index i = 0; i < program_.rows(); ++i) write_card(rows_[i].type, program_.row_names[i]);
    write_text("COLUMNS\n");
    for (Index j = 0; j < program_.columns(); ++j) write_column(j);
    write_text("RHS\n");
    if (program_.constant != 0) write_card("", right_sides_, objective_, -program_.constant);
    write_nonzeros(right_sides_, &MpsRow::side);
    heading_ = "RANGES\n";
    write_nonzeros(ranges_, &MpsRow::range);
    heading_ = "BOUNDS\n";
    for (Index j = 0; j < program_.columns(); ++j) write_bounds(j);
    write_text("ENDATA\n");
    return fits_;
  }

 private:
  // An empty column needs an entry to exist.
  void write_column(Index j) {
    const std::string& name = program_.column_names[j];
    if (program_.costs[j] != 0 || program_.offsets[j] == program_.offsets[j + 1])
      write_card("", name, objective_, program_.costs[j]);
    for (Index at = program_.offsets[j]; at < program_.offsets[j + 1]; ++at)
      write_card("", name, program_.row_names[program_.indices[at]], program_.values[at]);
  }

  void write_nonzeros(const std::string& set, double MpsRow::* field) {
    for (Index i = 0; i < program_.rows(); ++i) {
      if (rows_[i].*field != 0) write_card("", set, program_.row_names[i], rows_[i].*field);
    }
  }

  // To some solvers a negative upper bound frees a lower one of 0, which is therefore set after it.
  void write_bounds(Index j) {
    const std::string& name = program_.column_names[j];
    const double lower = program_.column_lower[j];
    const double upper = program_.column_upper[j];
    if (lower == upper) {
      write_card("FX", bounds_, name, lower);
      return;
    }
    if (std::isinf(lower)) write_card(std::isinf(upper) ? "FR" : "MI", bounds_, name);
    if (std::isfinite(lower) && lower != 0) write_card("LO", bounds_, name, lower);
    if (std::isfinite(upper)) write_card("UP", bounds_, name, upper);
    if (lower == 0 && upper < 0) write_card("LO", bounds_, name, lower);
  }

  void write_card(std::string_view type, std::string_view owner, std::string_view name = {},
                  std::optional<double> value = {}) {
    line_ = ' ';
    add_field(type, 2, 1);
    add_field(owner, kFixedNameWidth, 2);
    add_field(name, kFixedNameWidth, 2);
    if (value) add_number(*value);
    line_.resize(line_.find_last_not_of(' ') + 1);
    if (!heading_.empty()) write_text(std::exchange(heading_, {}));
    write_text(line_ += '\n');
  }

  void add_field(std::string_view text, std::size_t width, std::size_t gap) {
    fits_ = fits_ && text.size() <= width;
    line_.append(text).append(width - std::min(width, text.size()) + gap, ' ');
  }

  // The fixed format has no room to spare for the zero in 0.5.
  void add_number(double value) {
    const std::size_t start = line_.size();
    append_number(line_, value);
    const std::size_t digits = start + (value < 0 ? 1 : 0);
    if (is_fixed_ && line_.compare(digits, 2, "0.") == 0) line_.erase(digits, 1);
    fits_ = fits_ && line_.size() - start <= kFixedNumberWidth;
  }

  void write_text(std::string_view text) {
    if (file_ != nullptr) file_->write(text);
  }

  OutputFile* file_;
  const LinearProgram& program_;
  const std::vector<MpsRow>& rows_;
  bool is_fixed_;
  // Unlike any row's or column's name, since readers tell a set's name from those by that.
  std::string objective_;
  std::string right_sides_;
  std::string ranges_;
  std::string bounds_;
  /// Of a section that is left out if it has no card.
  std::string_view heading_;
  std::string line_;
  bool fits_ = true;
};

bool suits_fixed_format(const LinearProgram& program) {
  if (!names_suit_fixed_format(program) || !rows_without_range(program).empty()) return false;
  std::vector<std::string> warnings;
  return MpsWriter(nullptr, program, mps_rows(program, warnings), true).write();
}

}  // namespace

std::vector<std::string> write_mps(OutputFile& file, LinearProgram by_columns) {
  std::vector<std::string> warnings;
  const bool is_fixed = suits_fixed_format(by_columns);
  if (!is_fixed) {
    std::vector<Renaming> renamings;
    fit_names(by_columns, kRows, kRowRules, renamings);
    fit_names(by_columns, kColumns, kColumnRules, renamings);
    file.write(state_renamings(renamings, "MPS", '*', warnings));
    split_rows(by_columns, rows_without_range(by_columns),
               "MPS has no range for bounds that are crossed or 1e20 apart", warnings);
  }
  MpsWriter(&file, by_columns, mps_rows(by_columns, warnings), is_fixed).write();
  return warnings;
}

}  // namespace pivotry::io
