// Linear programs in MPS, CPLEX LP and the dense layout, and their solutions in JSON.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pivotry/io/source.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::io {

/// A linear program as a file gave it. Every list is full. Names are distinct among the columns,
/// and among the rows.
struct LinearProgram {
  std::string name;
  std::vector<std::string> column_names;
  std::vector<std::string> row_names;

  lp::Sense sense = lp::Sense::minimize;
  double constant = 0;
  std::vector<double> costs;
  std::vector<double> column_lower;
  std::vector<double> column_upper;
  std::vector<double> row_lower;
  std::vector<double> row_upper;

  /// The matrix, in compressed rows or columns.
  Layout layout = Layout::column_major;
  std::vector<Index> offsets = {0};
  std::vector<std::uint32_t> indices;
  std::vector<double> values;

  [[nodiscard]] Index rows() const { return static_cast<Index>(row_names.size()); }
  [[nodiscard]] Index columns() const { return static_cast<Index>(column_names.size()); }

  /// About what it holds.
  [[nodiscard]] std::size_t bytes() const {
    constexpr std::size_t kBytesPerName = sizeof(std::string) + 4 * sizeof(double);
    return values.size() * (sizeof(double) + sizeof(std::uint32_t)) +
           (row_names.size() + column_names.size()) * kBytesPerName;
  }

  /// It borrows from this.
  [[nodiscard]] lp::Model model() const {
    return {.matrix = lp::SparseView{{rows(), columns(), offsets, indices, layout}, values},
            .costs = costs,
            .row_lower = row_lower,
            .row_upper = row_upper,
            .column_lower = column_lower,
            .column_upper = column_upper,
            .sense = sense,
            .constant = constant};
  }
};

struct LpOptions {
  /// Integer variables become continuous within their bounds. Otherwise they are refused.
  bool relax = false;
  /// Overrides the file's.
  std::optional<lp::Sense> sense = {};
  /// Each is empty, or a choice of its Convention.
  std::string negative_upper = {};
  std::string repeated_bound = {};
  std::string sets = {};
  std::string names = {};
  std::string constant = {};
};

/// A point on which solvers disagree. A file that turns on it needs the option.
struct Convention {
  std::string LpOptions::* choice;
  std::string_view option;
  std::array<std::string_view, 2> choices;
  std::string_view question;
};

inline constexpr Convention kNegativeUpper = {
    &LpOptions::negative_upper,
    "negative-upper",
    {"free", "keep"},
    "whether a negative upper bound frees the default lower one, or keeps it at 0"};
inline constexpr Convention kRepeatedBound = {
    &LpOptions::repeated_bound,
    "repeated-bound",
    {"first", "last"},
    "which of two bounds on one side of a variable counts"};
inline constexpr Convention kSets = {
    &LpOptions::sets, "sets", {"first", "all"}, "whether later sets in MPS fill gaps in the first"};
inline constexpr Convention kNames = {
    &LpOptions::names,
    "names",
    {"whole", "split"},
    "whether a word like a-b is a name or algebra (for a list like a,b, write a row each)"};
inline constexpr Convention kConstant = {
    &LpOptions::constant,
    "constant",
    {"minus", "plus"},
    "whether the objective's RHS in MPS is minus its constant, or plus as GLPK writes it"};
inline constexpr std::array kConventions = {kNegativeUpper, kRepeatedBound, kSets, kNames,
                                            kConstant};

/// The formats are mps, lp and dense. Throws InputError with the file, line and cause.
[[nodiscard]] LinearProgram read_linear_program(const Source& source,
                                                const LpOptions& options = {});

enum class ModelFormat : std::uint8_t { mps, lp };

/// By the extension, .mps or .lp, before any that compresses. Standard output, a device or a pipe
/// gets MPS. Throws UsageError for any other name.
ModelFormat model_format(const std::string& path);

/// An empty list of names stands for c1, c2, … or x1, x2, ….
struct ModelNames {
  std::string_view model = {};
  std::span<const std::string> rows = {};
  std::span<const std::string> columns = {};
};

/// Writes a model in host memory, in the model_format() of the path. It reads back the same, bit
/// for bit, but for what the returned warnings state: names that the format cannot hold, and ranges
/// that it cannot hold exactly or as one row. Throws UsageError for lists of the wrong size, and
/// InputError for a NaN, an infinite coefficient, or a finite bound that would be read as infinite.
[[nodiscard]] std::vector<std::string> write_lp(const std::string& path, const lp::Model& model,
                                                const ModelNames& names = {});
[[nodiscard]] std::vector<std::string> write_lp(const std::string& path,
                                                const LinearProgram& program);

/// Writes JSON, by the names of the rows and columns. Every number reads back with the same bits.
/// Throws UsageError for lists that do not fit the model, or for the status check_failed.
///
/// Returns the path that it wrote. A solution of the status limit never replaces one that is
/// of another status, but goes beside it: to a.limit.json for a.json. With
/// `spares_basis` it goes beside one at a limit too, which may have come further.
std::string write_solution(const std::string& path, const LinearProgram& program,
                           const lp::Solution& solution, bool spares_basis = false);

/// For runs that each start from `path` and write to it: the file that has come furthest. That is
/// the one beside it, if `path` holds a proof for another model and a later run ended at a limit.
[[nodiscard]] std::string latest_solution(const std::string& path, const LinearProgram& program);

struct WarmStart {
  lp::Basis basis = {};
  /// The model's rows and columns that the file lacks, and the file's that the model lacks.
  Index new_rows = 0;
  Index new_columns = 0;
  Index dropped = 0;
  lp::Point point = {};
};

/// Every failure is an InputError that names the file.
class SolutionFile {
 public:
  /// Reads `path`, which must be of a version that this release knows.
  explicit SolutionFile(const std::string& path);

  [[nodiscard]] const std::string& name() const;

  /// All but the basis. It has the lists that its status needs, each with exactly the model's
  /// names.
  [[nodiscard]] lp::Solution claim_about(const LinearProgram& program) const;

  /// The same, with the basis if the file has one.
  [[nodiscard]] lp::Solution solution_of(const LinearProgram& program) const;

  /// The basis and the point, of which it needs one, for a model that may have changed: a new row
  /// is basic, a new column is at a bound, and both have 0 in the point.
  [[nodiscard]] WarmStart start_for(const LinearProgram& program) const;

 private:
  struct Document;

  std::shared_ptr<const Document> document_;
};

}  // namespace pivotry::io
