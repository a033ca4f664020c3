// A linear program's solution as JSON. docs/lp.md has the format.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>

#include "io/stream/input_stream.hpp"
#include "io/stream/output_file.hpp"
#include "io/text/name_table.hpp"
#include "io/text/text.hpp"
#include "io/text/text_decoder.hpp"
#include "pivotry/error.hpp"
#include "pivotry/io/json_tree.hpp"
#include "pivotry/io/lp.hpp"

namespace pivotry::io {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;
constexpr std::array kStatuses = {Status::optimal, Status::infeasible, Status::unbounded,
                                  Status::limit, Status::approximate};

// In the order of lp::Place.
constexpr std::array<std::string_view, 4> kPlaces = {"basic", "at_lower", "at_upper", "at_zero"};

struct List {
  const char* key;
  std::vector<double> lp::Solution::* values;
  Names LinearProgram::* names;
};

constexpr std::array<List, 6> kLists = {{
    {"x", &lp::Solution::x, &LinearProgram::column_names},
    {"activities", &lp::Solution::activities, &LinearProgram::row_names},
    {"duals", &lp::Solution::duals, &LinearProgram::row_names},
    {"reduced_costs", &lp::Solution::reduced_costs, &LinearProgram::column_names},
    {"farkas", &lp::Solution::farkas, &LinearProgram::row_names},
    {"ray", &lp::Solution::ray, &LinearProgram::column_names},
}};

bool is_needed(std::string_view list, Status status) {
  if (status == Status::optimal || status == Status::approximate)
    return list == "x" || list == "duals";
  if (status == Status::unbounded) return list == "x" || list == "ray";
  return status == Status::infeasible && list == "farkas";
}

// JSON holds only Unicode, so other bytes become \xNN. So does the backslash of a \x that the name
// already has, which keeps different names different.
std::string key_of(std::string_view name) {
  std::string escaped;
  for (std::size_t at = 0; at < name.size(); ++at) {
    escaped += name[at];
    if (name.substr(at).starts_with("\\x")) escaped += "x5c";
  }
  return printable(escaped);
}

std::string_view to_json(lp::Place place) {
  return kPlaces.at(static_cast<std::size_t>(place));
}

double to_json(double number) {
  return number;
}

template <class Value>
nlohmann::ordered_json by_name(const Names& names, const std::vector<Value>& values) {
  if (values.size() != names.size()) {
    throw UsageError(
        fmt::format("a list of the solution has {} entries, and the model has {} names for it",
                    values.size(), names.size()));
  }
  nlohmann::ordered_json::object_t object;
  object.reserve(names.size());
  // Appended, since emplace() would compare each key with all before it.
  for (std::size_t at = 0; at < names.size(); ++at) {
    object.emplace_back(key_of(names[at]), to_json(values.at(at)));
  }
  return object;
}

struct RepeatedKey : std::runtime_error {
  using runtime_error::runtime_error;
};

// The parser adds members with operator[], which in a plain map drops a repeated key in silence.
template <class Key, class Value, class... Rest>
struct UniqueKeys : std::map<Key, Value, Rest...> {
  using std::map<Key, Value, Rest...>::map;

  Value& operator[](const Key& key) {
    const auto [member, is_new] = this->try_emplace(printable(key));  // As key_of() spells it.
    if (!is_new) throw RepeatedKey(excerpt(key));
    return member->second;
  }
};

using Json = nlohmann::basic_json<UniqueKeys>;

Json read_json(const std::string& path) {
  // The tree takes a few times the room of its text.
  constexpr double kBytesPerCharacter = 8;
  InputStream stream(path);
  std::string text;
  for (TextDecoder decoder(stream); decoder.append_to(text);) {
    stream.require_room(kBytesPerCharacter * static_cast<double>(text.size()));
  }
  try {
    return Json::parse(text);
  } catch (const RepeatedKey& key) {
    stream.fail(fmt::format("has {} twice", key.what()));
  } catch (const Json::exception& error) {
    // The library's message starts with its own code, and ends with a piece of any length.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find(' ') + 1);
    stream.fail("is not valid JSON: " + printable(cause.substr(0, cause.find("; last read"))));
  }
}

// Null if there is no such key.
const Json& member_of(const Json& object, const std::string& key) {
  static const Json null;
  const auto member = object.find(key);
  return member == object.end() ? null : *member;
}

lp::Place place_at_a_bound(double lower, double upper) {
  if (std::isfinite(lower)) return lp::Place::at_lower;
  return std::isfinite(upper) ? lp::Place::at_upper : lp::Place::at_zero;
}

// Nothing if it names none that a solution can have.
std::optional<Status> status_in(const Json& root) {
  const auto* const text = member_of(root, "status").get_ptr<const std::string*>();
  for (const Status status : kStatuses) {
    if (text != nullptr && to_lower(*text) == to_string(status)) return status;
  }
  return std::nullopt;
}

// Of a solution of any version. Nothing if the file is absent or is no solution.
std::optional<Status> status_in_file(const std::string& path) {
  std::error_code ignored;
  if (is_written_in_place(path) || !fs::is_regular_file(path, ignored)) return std::nullopt;
  try {
    return status_in(detail::Tree<Json>{read_json(path)}.root);
  } catch (const InputError&) {
    return std::nullopt;
  } catch (const MemoryError&) {
    return Status::optimal;  // It may be, and both files then survive.
  }
}

// The user did not name the file beside `path`, so there it replaces only a solution at a limit.
std::string path_for_limit(const std::string& path, bool spares_basis = false) {
  const std::optional<Status> held = status_in_file(path);
  if (!held || (held == Status::limit && !spares_basis)) return path;
  for (int number = 1;; ++number) {
    std::string beside = tagged(path, number == 1 ? "limit" : fmt::format("limit{}", number));
    std::error_code ignored;
    if (!fs::exists(beside, ignored) || status_in_file(beside) == Status::limit) return beside;
  }
}

bool holds_proof_for(const std::string& path, const LinearProgram& program) {
  try {
    const lp::Solution claim = SolutionFile(path).solution_of(program);
    Context cpu(Device::cpu());
    return claim.status != Status::approximate &&
           lp::check_solution(cpu, program.model(), claim).passed;
  } catch (const InputError&) {
    return false;  // Its names are another model's.
  }
}

}  // namespace

std::string write_solution(const std::string& path, const LinearProgram& program,
                           const lp::Solution& solution, bool spares_basis) {
  if (std::ranges::count(kStatuses, solution.status) == 0)
    throw UsageError(
        "only a solution that is optimal, infeasible, unbounded, approximate or at a limit is "
        "written");
  for (const Names* const names : {&program.column_names, &program.row_names}) {
    NameTable seen;
    for (const std::string& name : *names) {
      if (!seen.add(name))
        throw UsageError(fmt::format("the model has the name {} twice", excerpt(name)));
    }
  }
  // Members are moved in, and room is reserved, since a growing object would copy its lists.
  using Object = nlohmann::ordered_json::object_t;
  detail::Tree<nlohmann::ordered_json> tree{Object()};
  auto& members = tree.root.get_ref<Object&>();
  members.reserve(kLists.size() + 5);
  members["version"] = kVersion;
  members["status"] = to_string(solution.status);
  members["objective"] = solution.objective;
  if (solution.status == Status::approximate) members["tolerance"] = solution.tolerance;
  for (const List& list : kLists) {
    if ((solution.*list.values).empty() && !is_needed(list.key, solution.status)) continue;
    members[list.key] = by_name(program.*list.names, solution.*list.values);
  }
  if (!solution.basis.columns.empty() || !solution.basis.rows.empty() ||
      program.columns() + program.rows() == 0) {
    auto& basis = (members["basis"] = Object()).get_ref<Object&>();
    basis.reserve(2);
    basis["columns"] = by_name(program.column_names, solution.basis.columns);
    basis["rows"] = by_name(program.row_names, solution.basis.rows);
  }

  std::string written =
      solution.status == Status::limit ? path_for_limit(path, spares_basis) : path;
  OutputFile file(written);
  file.write(tree.root.dump(/*indent=*/2));  // A member to a line, for grep and diff.
  file.write("\n");
  file.commit();
  return written;
}

std::string latest_solution(const std::string& path, const LinearProgram& program) {
  const std::string beside = path_for_limit(path);
  std::error_code ignored;
  const bool is_later = beside != path && fs::exists(beside, ignored) &&
                        fs::last_write_time(beside, ignored) >= fs::last_write_time(path, ignored);
  return is_later && !holds_proof_for(path, program) ? beside : path;
}

struct SolutionFile::Document : detail::Tree<Json> {
  std::string name;

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", name, cause));
  }

  [[nodiscard]] Status status() const {
    if (const std::optional<Status> status = status_in(root)) return *status;
    fail("needs a 'status' of optimal, infeasible, unbounded, approximate or limit");
  }

  [[nodiscard]] double number(const Json& object, const std::string& key) const {
    const Json& value = member_of(object, key);
    if (value.is_null()) return std::nan("");
    if (!value.is_number()) fail(fmt::format("the value of {} is not a number", excerpt(key)));
    return value.get<double>();
  }

  [[nodiscard]] std::vector<double> numbers(const std::string& list, const Names& names) const {
    const Json& object = member_of(root, list);
    if (!object.is_object())
      fail(fmt::format("'{}' should be an object of names and numbers", list));
    NameTable keys;
    for (const std::string& label : names) keys.add(key_of(label));
    for (const auto& member : object.items()) {
      if (keys.contains(member.key())) continue;
      fail(fmt::format("'{}' has {}, which the model lacks", list, excerpt(member.key())));
    }
    std::vector<double> values;
    for (const std::string& label : names) {
      const std::string key = key_of(label);
      if (!object.contains(key))
        fail(fmt::format("'{}' lacks the model's {}", list, excerpt(label)));
      values.push_back(number(object, key));
    }
    return values;
  }

  // Zero for a name that it lacks, and nothing if it has no such list.
  [[nodiscard]] std::vector<double> numbers_or_zeros(const std::string& list, const Names& names,
                                                     Index& missing, Index& strangers) const {
    const Json& object = member_of(root, list);
    std::vector<double> values;
    if (!object.is_object()) return values;
    strangers += std::ssize(object);
    for (const std::string& label : names) {
      const double value = number(object, key_of(label));
      values.push_back(std::isnan(value) ? 0 : value);
      std::isnan(value) ? ++missing : --strangers;
    }
    return values;
  }

  // Adds to `strangers` the members that are not among the names.
  [[nodiscard]] std::vector<std::optional<lp::Place>> places(const std::string& list,
                                                             const Names& names,
                                                             Index& strangers) const {
    const Json& object = member_of(member_of(root, "basis"), list);
    if (!object.is_object()) fail(fmt::format("has no 'basis' with '{}' to start from", list));
    strangers += std::ssize(object);
    std::vector<std::optional<lp::Place>> places(names.size());
    for (std::size_t at = 0; at < names.size(); ++at) {
      const auto member = object.find(key_of(names[at]));
      if (member == object.end()) continue;
      const auto* const text = member->get_ptr<const std::string*>();
      const auto* const place = text == nullptr ? kPlaces.end() : std::ranges::find(kPlaces, *text);
      if (place == kPlaces.end()) {
        fail(fmt::format("the place of {} should be basic, at_lower, at_upper or at_zero",
                         excerpt(names[at])));
      }
      places[at] = static_cast<lp::Place>(place - kPlaces.begin());
      --strangers;
    }
    return places;
  }
};

SolutionFile::SolutionFile(const std::string& path)
    : document_(new Document{{read_json(path)}, Source(path).name()}) {
  const Document& file = *document_;
  if (!file.root.is_object()) file.fail("is not a JSON object");
  if (!file.root.contains("version"))
    file.fail("has no 'version', so it is not a solution as 'pivotry lp -o' writes it");
  const double version = file.number(file.root, "version");
  if (version > kVersion) {
    file.fail(
        fmt::format("is of version {}, but this release reads only up to {}; use a newer Pivotry",
                    version, kVersion));
  }
  if (version != kVersion) file.fail(fmt::format("has the unknown version {}", version));
}

const std::string& SolutionFile::name() const {
  return document_->name;
}

lp::Solution SolutionFile::claim_about(const LinearProgram& program) const {
  const Document& file = *document_;
  lp::Solution claim{.status = file.status()};
  if (file.root.contains("objective")) claim.objective = file.number(file.root, "objective");
  if (claim.status == Status::approximate) {
    claim.tolerance = file.number(file.root, "tolerance");
    if (!(claim.tolerance > 0) || claim.tolerance >= 1)
      file.fail("is approximate, so it needs a 'tolerance' between 0 and 1");
  }
  for (const List& list : kLists) {
    if (!member_of(file.root, list.key).is_null()) {
      claim.*list.values = file.numbers(list.key, program.*list.names);
    } else if (is_needed(list.key, claim.status)) {
      file.fail(fmt::format("claims that the model is {}, but has no '{}'", to_string(claim.status),
                            list.key));
    }
  }
  return claim;
}

lp::Solution SolutionFile::solution_of(const LinearProgram& program) const {
  lp::Solution solution = claim_about(program);
  if (!member_of(document_->root, "basis").is_null()) solution.basis = start_for(program).basis;
  return solution;
}

WarmStart SolutionFile::start_for(const LinearProgram& program) const {
  WarmStart start;
  start.point = {
      document_->numbers_or_zeros("x", program.column_names, start.new_columns, start.dropped),
      document_->numbers_or_zeros("duals", program.row_names, start.new_rows, start.dropped)};
  if (member_of(document_->root, "basis").is_null() && !start.point.x.empty()) return start;
  start = {.point = std::move(start.point)};
  for (const auto& place : document_->places("rows", program.row_names, start.dropped)) {
    start.basis.rows.push_back(place.value_or(lp::Place::basic));
    if (!place) ++start.new_rows;
  }
  for (const auto& place : document_->places("columns", program.column_names, start.dropped)) {
    const std::size_t j = start.basis.columns.size();
    start.basis.columns.push_back(
        place.value_or(place_at_a_bound(program.column_lower[j], program.column_upper[j])));
    if (!place) ++start.new_columns;
  }
  return start;
}

}  // namespace pivotry::io
