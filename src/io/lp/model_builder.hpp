// What the formats of linear programs share: columns, bounds, options and the memory limit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/stream/huge_pages.hpp"
#include "io/text/name_table.hpp"
#include "io/text/text_scanner.hpp"
#include "pivotry/io/lp.hpp"

namespace pivotry::io {

/// What a row or a bound says. A side that it leaves alone is empty.
struct Sides {
  std::optional<double> lower = {};
  std::optional<double> upper = {};
};

/// A call that takes no line is about the scanner's current one.
class ModelBuilder {
 public:
  struct Column {
    /// Where it was last bounded, or else first seen.
    Index line = 0;
    bool has_lower = false;
    bool has_upper = false;
    bool is_integer = false;
    bool is_binary = false;
  };

  ModelBuilder(const TextScanner& scanner, const LpOptions& options)
      : scanner_(scanner), options_(options) {}

  [[nodiscard]] const LpOptions& options() const { return options_; }
  [[nodiscard]] LinearProgram& program() { return program_; }
  [[nodiscard]] const NameTable& column_names() const { return column_names_; }
  [[nodiscard]] Column& column(Index j) { return columns_[static_cast<std::size_t>(j)]; }

  /// Whether the option makes the convention's first choice. If it makes none, throws.
  bool chooses_first(const Convention& convention, std::string_view seen, Index line) const;

  /// Counts a row or a column against the memory limit.
  void hold_name(std::string_view name) { hold(kBytesPerName + 2 * name.size()); }
  /// Throws MemoryError unless that many bytes fit beside the model.
  void require_room(std::size_t bytes) const;

  /// Throws if the objective has a constant already.
  void set_constant(double value);
  /// False if the name is taken.
  bool add_column(std::string_view name);
  /// The reader sets the row's name.
  void add_row(std::string_view name, const Sides& sides, Index line);
  /// Adds to the matrix's last row or column, unless the value is zero.
  void add_entry(Index index, double value) {
    if (value == 0) return;
    hold(kBytesPerEntry);
    append_on_huge_pages(program_.indices, static_cast<std::uint32_t>(index));
    append_on_huge_pages(program_.values, value);
  }

  /// A side that has a bound already takes the later one, unless that is disputed.
  void set_bounds(Index j, const Sides& sides, Index line, bool is_repeat_disputed);
  /// After the last bound. A negative upper one leaves the lower at 0, unless that is disputed.
  void settle_negative_uppers(bool is_disputed);
  /// Throws unless the model is to be relaxed.
  void mark_integer(Index j);

  [[nodiscard]] LinearProgram finish();

 private:
  // At their peak, when a list is copied to grow.
  static constexpr std::size_t kBytesPerName = 200;
  static constexpr std::size_t kBytesPerEntry = 20;

  void hold(std::size_t bytes) {
    held_ += bytes;
    if (held_ <= allowed_) [[likely]]
      return;
    // Asking takes time, so it asks for a little more.
    allowed_ = held_ + held_ / 16;
    require_room(allowed_ - held_);
  }
  void require_reachable(std::string_view name, const Sides& sides, Index line) const;

  const TextScanner& scanner_;
  const LpOptions& options_;
  LinearProgram program_;
  NameTable column_names_;
  std::vector<Column> columns_;
  std::size_t held_ = 0;
  std::size_t allowed_ = 0;
};

/// `value`, or infinity if its magnitude is 1e20 or more.
[[nodiscard]] double as_bound(double value);

/// Throws "FILE:LINE: 'written' declares `feature`, but ...".
[[noreturn]] void refuse_feature(const TextScanner& scanner, Index line, std::string_view written,
                                 std::string_view feature);

/// The readers among which read_linear_program chooses.
void read_mps(TextScanner& scanner, ModelBuilder& model);

void read_cplex_lp(TextScanner& scanner, ModelBuilder& model);
/// Whether `line` starts with Minimize or Maximize, in any spelling.
[[nodiscard]] bool opens_cplex_objective(std::string_view line);

void read_dense_lp(TextScanner& scanner, ModelBuilder& model);
/// How many numbers the current line starts with, if its start holds nothing else. Otherwise 0.
[[nodiscard]] Index count_opening_numbers(const TextScanner& scanner);

}  // namespace pivotry::io
