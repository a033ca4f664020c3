#include "io/lp/written_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/text/text.hpp"

namespace pivotry::io {
namespace {

// Two names and a number must fit in a line of MPS.
constexpr std::size_t kLongestName = 4096;

bool is_gap(char c) {
  return static_cast<unsigned char>(c) <= ' ' || c == '\x7f';
}

bool is_one_word(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName && std::ranges::none_of(name, is_gap);
}

bool is_punctuation(char c) {
  return c > ' ' && c < '\x7f' && !is_digit(c) && (c < 'A' || c > 'Z') && (c < 'a' || c > 'z');
}

// Chooses the new names of one axis. `written` has those that stay.
class Renamer {
 public:
  Renamer(const NameRules& rules, NameTable written) : rules_(rules), written_(std::move(written)) {
    for (Index at = 0; at < written_.size(); ++at) reserve(written_[at]);
  }

  // The least change that holds.
  std::string replacement_for(std::string name) {
    name.resize(std::min(name.size(), kLongestName - kRoomForSuffix));
    std::ranges::replace_if(name, is_gap, '_');
    name = rules_.respelled(std::move(name));
    std::string plain = name;
    std::ranges::replace_if(plain, is_punctuation, '_');
    for (const std::string& stem : {name, '_' + name, plain}) {
      if (!rules_.holds(stem, written_)) continue;
      if (std::string free = unused(stem); rules_.holds(free, written_))
        return taken(std::move(free));
    }
    return taken(unused('_' + plain));
  }

 private:
  static constexpr std::size_t kRoomForSuffix = 24;

  // A thousand rows of one name do not each try all the numbers before theirs.
  std::string unused(const std::string& stem) {
    if (!reserved_.contains(stem)) return stem;
    if (stems_.add(stem)) numbers_.push_back(2);
    Index& number = numbers_[stems_.find(stem)];
    while (reserved_.contains(fmt::format("{}_{}", stem, number))) ++number;
    return fmt::format("{}_{}", stem, number);
  }

  std::string taken(std::string name) {
    written_.add(name);
    reserve(name);
    return name;
  }

  void reserve(std::string_view name) {
    reserved_.add(name);
    reserved_.add(rules_.rival_of(name));
  }

  const NameRules& rules_;
  NameTable written_;
  /// Those, and their rivals.
  NameTable reserved_;
  NameTable stems_;
  std::vector<Index> numbers_;
};

}  // namespace

void fit_names(LinearProgram& program, const Axis& axis, const NameRules& rules,
               std::vector<Renaming>& renamings) {
  std::vector<std::string>& names = program.*axis.names;
  const NameTable given(names);
  NameTable kept;
  std::vector<Index> unfit;
  for (Index at = 0; at < std::ssize(names); ++at) {
    if (!is_one_word(names[at]) || !rules.holds(names[at], given) || !kept.add(names[at]))
      unfit.push_back(at);
  }
  if (unfit.empty()) return;
  Renamer renamer(rules, std::move(kept));
  for (const Index at : unfit) {
    const std::string to =
        renamer.replacement_for(names[at].empty() ? default_name(axis, at) : names[at]);
    // A name stays after all if its rival has gone.
    if (to != names[at]) renamings.push_back({axis.one, at, std::exchange(names[at], to), to});
  }
}

std::string state_renamings(const std::vector<Renaming>& renamings, std::string_view format,
                            char comment, std::vector<std::string>& warnings) {
  constexpr std::size_t kExamples = 3;
  std::string lines;
  std::string examples;
  for (std::size_t at = 0; const auto& [axis, index, from, to] : renamings) {
    lines += fmt::format("{} Renamed {} {} from '{}' to {}\n", comment, axis, index + 1,
                         printable(from.substr(0, kLongestName)), to);
    if (at++ < kExamples)
      examples += fmt::format("; the {} {} is now {}", axis, excerpt(from), excerpt(to));
  }
  if (!renamings.empty()) {
    warnings.push_back(
        fmt::format("{} cannot hold {}, so the file's first comments list new ones{}", format,
                    count_of(std::ssize(renamings), "name", "names"), examples));
  }
  return lines;
}

std::string default_name(const Axis& axis, Index index) {
  return fmt::format("{}{}", axis.letter, index + 1);
}

std::string unused_name(const std::string& name, const NameTable& taken) {
  std::string free = name;
  for (Index number = 2; taken.contains(free); ++number) free = fmt::format("{}_{}", name, number);
  return free;
}

std::string written_title(std::string_view name) {
  constexpr std::size_t kLongestTitle = 255;
  std::string title(name.substr(0, kLongestTitle));
  std::ranges::replace_if(
      title, [](char c) { return is_gap(c) || c == ',' || c == ';' || c == '"'; }, ' ');
  return std::string(trim(title));
}

}  // namespace pivotry::io
