// Which columns of an edge list hold the two ends and the weight.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "io/graph/formats.hpp"

namespace pivotry::io {
namespace {

using Columns = std::vector<Index>;
using Ends = std::vector<std::pair<Index, Index>>;

// Lists of words, each between blanks.
constexpr std::string_view kFrom = " source src from origin sender node1 endnodes1 fnode ";
constexpr std::string_view kTo =
    " target tgt dst dest destination sink to receiver recipient node2 endnodes2 tnode ";
constexpr std::string_view kFromInPair = " source src from origin orig u start departure ";
constexpr std::string_view kToInPair = " target tgt dst dest destination to v end arrival ";
// A pair with one of these may as well be two times.
constexpr std::string_view kTimes = " start departure time date valid year day ";
constexpr std::string_view kMeasures =
    " weight weights w cost costs length distance dist value km kilometers kilometres miles meters "
    "metres seconds minutes hours duration travel latency delay price fare toll ";
constexpr std::string_view kBesideMeasures = " edge link total in time m mi s ms min h usd eur ";
// These may hold the weight, but also a date or a rank.
constexpr std::string_view kLikeMeasures = " time score capacity ";
constexpr std::string_view kIds = " id ids index idx key no nr number unnamed ";

bool is_among(std::string_view word, std::string_view list) {
  return list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

// "FromCity", "from_city" and "From city" are all "from" and "city".
Names words_of(std::string_view name) {
  std::string spaced;
  for (const char c : name) {
    const bool follows_small = !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z';
    spaced.append(follows_small && c >= 'A' && c <= 'Z' ? " " : "") += c;
  }
  return words_between(to_lower(spaced), " _-.#()[]\"");
}

// The name's other words, run together, if one is in the list.
std::optional<std::string> beside(std::string_view name, std::string_view list) {
  std::string rest;
  bool is_found = false;
  for (const std::string& word : words_of(name)) {
    if (is_found || !is_among(word, list)) rest += word;
    is_found = is_found || is_among(word, list);
  }
  return is_found ? std::optional(rest) : std::nullopt;
}

// "FromNodeId" and "FROMNODEID" are "from".
std::string stem_of(std::string_view name) {
  std::string stem;
  for (const std::string& word : words_of(name)) stem += word;
  for (const std::string_view ending : {"id", "name", "node", "vertex"}) {
    if (stem.ends_with(ending)) stem.erase(stem.size() - ending.size());
  }
  return stem;
}

// The pairs of columns that are called as ends are, or alike but for such a word.
Ends find_ends(const Names& header) {
  const auto key = [&](Index at, std::string_view names, std::string_view words,
                       std::string_view start) {
    const std::string stem = stem_of(header[at]);
    if (is_among(stem, names)) return std::optional<std::string>("=");
    const std::optional<std::string> rest = beside(header[at], words);
    return rest || !stem.starts_with(start) ? rest : stem.substr(start.size());
  };
  Ends ends;
  const Index width = std::min<Index>(std::ssize(header), 256);
  for (Index from = 0; from < width; ++from) {
    const auto wanted = key(from, kFrom, kFromInPair, "from");
    for (Index to = 0; wanted && to < width; ++to) {
      if (to != from && key(to, kTo, kToInPair, "to") == wanted) ends.emplace_back(from, to);
    }
  }
  return ends;
}

class ColumnChooser {
 public:
  explicit ColumnChooser(const Table& table) : table_(table), names_(table.header()) {
    // pandas and R write their row numbers first, under no name.
    if (!names_.empty() && words_of(names_[0]).empty() &&
        table.sample()[0].kind(0) == CellKind::number)
      take(0);
    has_names_ =
        std::ranges::any_of(names_, [](auto& name) { return kind_of(name) == CellKind::word; });
  }

  EdgeColumns choose(const GraphOptions& options) {
    Names wanted = options.columns;
    const bool is_weight_given = options.weight_column || !wanted.empty();
    // Under pandas's "0,1,2", a 0 shows that the digits are names.
    digits_are_names_ = !has_names_ && !names_.empty() && std::ranges::count(wanted, "0") > 0;
    EdgeColumns chosen{.are_given = !wanted.empty()};
    if (const std::string weight =
            options.weight_column.value_or(wanted.size() > 2 ? wanted[2] : "none");
        weight != "none") {
      chosen.weight = take(column_called(weight));
    }
    std::tie(chosen.from, chosen.to) =
        wanted.empty() ? ends(is_weight_given)
                       : std::pair(column_called(wanted[0]), column_called(wanted[1]));
    if (take(chosen.from) == take(chosen.to) || chosen.weight == chosen.from ||
        chosen.weight == chosen.to) {
      refuse("the two ends and the weight need a column each", all(), kColumns);
    }
    if (!is_weight_given) chosen.weight = weight();
    return chosen;
  }

 private:
  static constexpr std::string_view kColumns = "--columns FROM,TO[,WEIGHT]";

  Index take(Index column) {
    std::erase(free_, column);
    return column;
  }

  [[nodiscard]] Index column_called(const std::string& text) const {
    const Index number = value_of_digits(text);
    if (number >= 1 && number <= table_.width() && !digits_are_names_) return number - 1;
    Columns named = where(all(), [&](Index at) { return name(at) == text; });
    if (named.empty())
      named = where(all(), [&](Index at) { return to_lower(name(at)) == to_lower(text); });
    if (named.size() != 1)
      refuse(fmt::format("{} names {} of the columns", excerpt(text),
                         named.empty() ? "none" : "several"),
             all(), "its number from 1");
    return named.front();
  }

  [[nodiscard]] std::pair<Index, Index> ends(bool is_weight_given) const {
    const Columns others =
        where(free_, [&](Index at) { return is_weight_given || !names_weight(name(at)); });
    const Ends named = find_ends(names_);
    if (!named.empty()) {
      const auto [from, to] = named.front();
      // Beside two other columns that could be the ends, "valid_from" may be anything.
      const bool may_be_time = beside(name(from), kTimes).has_value();
      const Columns rivals = where(others, [&, from = from, to = to](Index at) {
        return at != from && at != to && (may_be_time || at < std::min(from, to));
      });
      const auto is_exact = [&](auto pair) { return is_among(stem_of(name(pair.first)), kFrom); };
      if (is_exact(named.front()) ? std::ranges::count_if(named, is_exact) == 1
                                  : named.size() == 1 && rivals.size() < 2)
        return named.front();
    }
    if (others.size() < 2)
      refuse("an edge needs two columns of vertices beside any weight", all(), kColumns);
    const SampleRow& row = table_.sample().back();
    // Without names a third column is the weight. Otherwise the first may be an id before the ends.
    const bool has_rival =
        others.size() > 2 && (has_names_ || (row.kind(others[1]) == row.kind(others[2]) &&
                                             (table_.width() - others[0] > 3 ||
                                              row.kind(others[0]) != row.kind(others[1]))));
    const bool is_reversed = beside(name(others[0]), kToInPair) ||
                             beside(name(others[0]), " head nach ") ||
                             beside(name(others[1]), kFromInPair);
    if (!named.empty() || has_rival || is_reversed) {
      refuse("nothing settles which columns hold the ends", all(), kColumns);
    }
    return {others[0], others[1]};
  }

  [[nodiscard]] std::optional<Index> weight() const {
    Columns found = where(free_, [&](Index at) { return to_lower(name(at)) == "weight"; });
    const auto has_values = [&](Index at) {
      const auto has = [&](CellKind kind) {
        return std::ranges::count(table_.sample(), kind, [at](auto& row) { return row.kind(at); }) >
               0;
      };
      // A column that is empty so far may hold numbers further down.
      return has(CellKind::number) || has(CellKind::bad_value) ||
             (!has(CellKind::word) && !table_.layout().is_whole);
    };
    const Columns numeric = where(free_, [&](Index at) {
      return !has_names_ || names_weight(name(at)) || (!beside(name(at), kIds) && has_values(at));
    });
    if (found.empty()) {
      found = where(numeric, [&](Index at) {
        return beside(name(at), kMeasures) || beside(name(at), kLikeMeasures);
      });
    }
    // Any column holds values, so that name says no more than the others.
    if (found.empty() || stem_of(name(found[0])) == "value") found = numeric;
    if (found.empty()) return std::nullopt;
    if (found.size() == 1 && (!has_names_ || names_weight(name(found[0])))) return found.front();
    refuse("nothing settles which column holds the weight, if any", found,
           "--weight-column, which is none for weights of 1");
  }

  [[nodiscard]] std::string name(Index column) const {
    return names_.empty() ? "" : names_[column];
  }

  [[nodiscard]] Columns all() const {
    Columns columns(table_.width());
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
  }

  static Columns where(Columns columns, const auto& is_wanted) {
    std::erase_if(columns, [&](Index at) { return !is_wanted(at); });
    return columns;
  }

  [[noreturn]] void refuse(std::string_view cause, const Columns& columns,
                           std::string_view option) const {
    std::string seen;
    for (const Index at : std::span(columns).first(std::min<std::size_t>(columns.size(), 12))) {
      seen += fmt::format("{}{} {}", seen.empty() ? "" : ", ", at + 1,
                          excerpt(names_.empty() ? table_.sample()[0].text(at) : names_[at]));
    }
    table_.scanner().fail_at(names_.empty() ? table_.sample()[0].line : table_.layout().header_line,
                             "{}: {}{}; give {}", cause, seen, columns.size() > 12 ? ", ..." : "",
                             option);
  }

  const Table& table_;
  const Names& names_;
  Columns free_ = all();
  bool has_names_ = false;
  bool digits_are_names_ = false;
};

// A comment is no header. But one that names the columns in another order leaves two readings.
void require_agreement(const Table& table, const std::string& comment, const EdgeColumns& chosen) {
  const Names names = words_between(comment, " \t,;#%");
  const Ends ends = find_ends(names);
  if (std::ssize(names) != table.width() || ends.size() != 1 ||
      ends[0] == std::pair(chosen.from, chosen.to))
    return;
  for (Index at = 0; at < table.width(); ++at) {
    const bool is_end = at == ends[0].first || at == ends[0].second;
    if (!is_end && !names_weight(names[at]) && !beside(names[at], kIds)) return;
  }
  table.fail(
      "the comment {} is no header, but puts the ends in other columns; give --columns "
      "FROM,TO[,WEIGHT]",
      excerpt(comment));
}

}  // namespace

bool names_both_ends(const Names& header) {
  return !find_ends(header).empty();
}

bool names_weight(std::string_view heading) {
  return beside(heading, kMeasures) &&
         std::ranges::all_of(words_of(heading), [](const std::string& word) {
           return is_among(word, kMeasures) || is_among(word, kBesideMeasures);
         });
}

EdgeColumns choose_edge_columns(const Table& table, const GraphOptions& options) {
  const EdgeColumns chosen = ColumnChooser(table).choose(options);
  if (table.header().empty() && !chosen.are_given) {
    for (const std::string& comment : table.comments()) require_agreement(table, comment, chosen);
  }
  return chosen;
}

}  // namespace pivotry::io
