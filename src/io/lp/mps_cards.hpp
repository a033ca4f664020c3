// Splits the data lines of an MPS file into their fields, whether it is fixed or free.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "io/text/name_table.hpp"
#include "io/text/text_scanner.hpp"

namespace pivotry::io {

enum class MpsSection : std::uint8_t {
  none,
  name,
  sense,
  objective_name,
  rows,
  columns,
  right_sides,
  ranges,
  bounds,
  unsupported,
  end
};

/// The six fields of a data line. One that the line leaves out is empty.
struct MpsCard {
  struct Entry {
    std::string_view name;
    std::string_view value;
    bool operator==(const Entry&) const = default;
  };

  std::string_view type;
  /// The row in ROWS, the column in COLUMNS, and elsewhere the set.
  std::string_view owner;
  std::array<Entry, 2> entries;
};

struct MpsNames {
  const NameTable& columns;
  NameTable constraints = {};
  /// The rows of type N, with the objective.
  NameTable free_rows = {};

  [[nodiscard]] bool has_row(std::string_view name) const {
    return constraints.contains(name) || free_rows.contains(name);
  }
  /// Starts to bring into the cache the names that a line of these words most likely has.
  void prefetch(MpsSection section, const Fields& words) const {
    if (words.size() < 2) return;
    if (section == MpsSection::bounds) {
      columns.prefetch(words[std::min<std::size_t>(2, words.size() - 1)]);
      return;
    }
    if (section == MpsSection::columns) columns.prefetch(words[0]);
    constraints.prefetch(words[1]);
    if (words.size() > 3) constraints.prefetch(words[3]);
  }
};

/// Most lines read the same by columns as by words. Where the two differ, the reading whose names
/// exist and whose numbers parse is taken, and tells what kind of file this is. Where both make
/// sense, the words count unless the file has shown that it is fixed.
class MpsCards {
 public:
  MpsCards(const TextScanner& scanner, const MpsNames& names) : scanner_(scanner), names_(names) {}

  /// The current `line`, in words. The card has every field that `section` needs, and lasts
  /// until the next call.
  [[nodiscard]] const MpsCard& read(MpsSection section, const Fields& line) {
    const Words words = without_comment(line);
    MpsCard* card = by_words(section, words);
    if (!are_free() || card == nullptr || !is_complete(section, *card)) {
      MpsCard* const fixed = by_columns(words);
      if (fixed == nullptr) {
        is_free_ = true;
      } else if (card == nullptr || !has_same_fields(*fixed, *card)) {
        card = choose(section, card, *fixed);
      }
    }
    if (card == nullptr || !is_complete(section, *card)) {
      scanner_.reject(trim(scanner_.line()), "should be {}", expected_in(section));
    }
    return *card;
  }

  /// Whether the file has shown that its lines are to be read by their words alone.
  [[nodiscard]] bool are_free() const { return is_free_ && !is_fixed_; }

 private:
  using Words = std::span<const std::string_view>;

  // The fixed format's fields, as ranges of columns counted from 0.
  static constexpr std::array<std::size_t, 6> kFieldStarts = {1, 4, 14, 24, 39, 49};
  static constexpr std::array<std::size_t, 6> kFieldEnds = {3, 12, 22, 36, 47, 61};
  // Punched cards were numbered from here on.
  static constexpr std::size_t kSequenceNumberStart = 72;

  // Asks for the six fields in order.
  static MpsCard* fill(MpsCard& card, const auto& field) {
    card.type = field(0);
    card.owner = field(1);
    card.entries[0] = {field(2), field(3)};
    card.entries[1] = {field(4), field(5)};
    return &card;
  }

  // Both are pieces of one line, so their places nearly always tell without a look at the text.
  static bool has_same_fields(const MpsCard& first, const MpsCard& second) {
    const auto is_same = [](std::string_view a, std::string_view b) {
      return a.size() == b.size() && (a.data() == b.data() || a == b);
    };
    const auto is_same_entry = [&](const MpsCard::Entry& a, const MpsCard::Entry& b) {
      return is_same(a.name, b.name) && is_same(a.value, b.value);
    };
    return is_same(first.type, second.type) && is_same(first.owner, second.owner) &&
           std::ranges::equal(first.entries, second.entries, is_same_entry);
  }

  static bool bound_needs_value(std::string_view type) {
    return !is_one_of(to_lower(type), {"fr", "mi", "pl", "bv", "sc"});
  }

  static bool is_complete(MpsSection section, const MpsCard& card) {
    const auto& [first, second] = card.entries;
    if (section == MpsSection::rows) {
      return !card.type.empty() && !card.owner.empty() && card.entries == MpsCard().entries;
    }
    if (section == MpsSection::bounds) {
      return !card.type.empty() && !first.name.empty() && second == MpsCard::Entry() &&
             (!first.value.empty() || !bound_needs_value(card.type));
    }
    return card.type.empty() && !first.name.empty() && !first.value.empty() &&
           second.name.empty() == second.value.empty();
  }

  static std::string_view expected_in(MpsSection section) {
    if (section == MpsSection::rows) return "a row: 'TYPE ROW'";
    if (section == MpsSection::bounds) return "a bound: 'TYPE SET COLUMN VALUE'";
    return section == MpsSection::columns ? "'COLUMN ROW VALUE', with up to two rows"
                                          : "'SET ROW VALUE', with up to two rows";
  }

  // A dollar sign starts a comment, unless it starts a name.
  [[nodiscard]] Words without_comment(Words words) const {
    for (std::size_t at = 2; at < words.size(); ++at) {
      const std::string_view word = words[at];
      if (word.front() == '$' && !names_.has_row(word) && !names_.columns.contains(word)) {
        return words.first(at);
      }
    }
    return words;
  }

  // Null if there are too many.
  [[nodiscard]] MpsCard* by_words(MpsSection section, Words words) {
    std::string_view type;
    bool has_owner = true;
    if (section == MpsSection::rows || section == MpsSection::bounds) {
      type = words.front();
      words = words.subspan(1);
    }
    if (section == MpsSection::bounds) {
      has_owner =
          words.size() > 2 || (words.size() == 2 && !bound_needs_value(type) &&
                               (names_.columns.contains(words[1]) || !is_real_number(words[1])));
    } else if (section == MpsSection::right_sides || section == MpsSection::ranges) {
      has_owner = words.size() % 2 == 1;
    }
    const std::size_t first = has_owner ? 1 : 2;
    if (first + words.size() > kFieldStarts.size()) return nullptr;
    return fill(free_card_, [&](std::size_t field) {
      if (field == 0) return type;
      return field >= first && field - first < words.size() ? words[field - first]
                                                            : std::string_view();
    });
  }

  // Null if a word strays from the fields.
  [[nodiscard]] MpsCard* by_columns(Words words) {
    const std::string_view line = scanner_.line();
    if (trim(line).find('\t') != std::string_view::npos) return nullptr;
    const auto start_of = [line](std::string_view word) {
      return static_cast<std::size_t>(word.data() - line.data());
    };
    // The words that lie within the field. One that strays stops all that follow it.
    auto next = words.begin();
    fill(fixed_card_, [&](std::size_t field) {
      std::string_view text;
      for (; next != words.end() && start_of(*next) >= kFieldStarts[field] &&
             start_of(*next) + next->size() <= kFieldEnds[field];
           ++next) {
        text = {text.empty() ? next->data() : text.data(), next->data() + next->size()};
      }
      return text;
    });
    return next == words.end() || start_of(*next) >= kSequenceNumberStart ? &fixed_card_ : nullptr;
  }

  [[nodiscard]] bool makes_sense(MpsSection section, const MpsCard& card) const {
    return is_complete(section, card) &&
           std::ranges::all_of(card.entries, [&](const MpsCard::Entry& entry) {
             if (entry.name.empty()) return true;
             const bool is_known = section == MpsSection::bounds
                                       ? names_.columns.contains(entry.name)
                                       : names_.has_row(entry.name);
             return is_known && (entry.value.empty() || is_real_number(entry.value));
           });
  }

  [[nodiscard]] MpsCard* choose(MpsSection section, MpsCard* free, MpsCard& fixed) {
    const bool is_free_sound = free != nullptr && makes_sense(section, *free);
    if (!makes_sense(section, fixed)) {
      is_free_ = is_free_ || is_free_sound;
      // With neither sound, the complete one leads to the more telling error.
      return !is_free_sound && is_complete(section, fixed) ? &fixed : free;
    }
    if (is_free_sound && !is_fixed_) {
      ambiguous_line_ = scanner_.line_number();
      return free;
    }
    if (ambiguous_line_ != 0) {
      scanner_.fail(
          "this line is in fixed MPS, but line {} means one thing there and another in free MPS; "
          "take the blanks out of the names",
          ambiguous_line_);
    }
    is_fixed_ = true;
    return &fixed;
  }

  const TextScanner& scanner_;
  const MpsNames& names_;
  // Filled in place, since clearing and copying cards took a tenth of the time.
  MpsCard free_card_;
  MpsCard fixed_card_;
  bool is_fixed_ = false;
  bool is_free_ = false;
  Index ambiguous_line_ = 0;
};

}  // namespace pivotry::io
