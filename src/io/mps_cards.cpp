#include "io/mps_cards.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text.hpp"

namespace pivotry::io {
namespace {

using CardFields = std::array<std::string_view, 6>;

// The fixed format's fields, as ranges of columns counted from 0.
constexpr std::array<std::size_t, 6> kFieldStarts = {1, 4, 14, 24, 39, 49};
constexpr std::array<std::size_t, 6> kFieldEnds = {3, 12, 22, 36, 47, 61};
// Punched cards were numbered from here on.
constexpr std::size_t kSequenceNumberStart = 72;

MpsCard card_of(const CardFields& fields) {
  return {fields[0], fields[1], {{{fields[2], fields[3]}, {fields[4], fields[5]}}}};
}

// Both are pieces of one line, so their places nearly always tell without a look at the text.
bool has_same_fields(const MpsCard& first, const MpsCard& second) {
  const auto is_same = [](std::string_view a, std::string_view b) {
    return a.size() == b.size() && (a.data() == b.data() || a == b);
  };
  const auto is_same_entry = [&](const MpsCard::Entry& a, const MpsCard::Entry& b) {
    return is_same(a.name, b.name) && is_same(a.value, b.value);
  };
  return is_same(first.type, second.type) && is_same(first.owner, second.owner) &&
         std::ranges::equal(first.entries, second.entries, is_same_entry);
}

bool is_number(std::string_view text) {
  double value = 0;
  return parse_number(text, value) != Flaw::malformed;
}

bool bound_needs_value(std::string_view type) {
  const std::string kind = to_lower(type);
  return kind != "fr" && kind != "mi" && kind != "pl" && kind != "bv" && kind != "sc";
}

bool is_complete(MpsSection section, const MpsCard& card) {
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

std::string_view expected_in(MpsSection section) {
  if (section == MpsSection::rows) return "should be a row: 'TYPE ROW'";
  if (section == MpsSection::bounds) return "should be a bound: 'TYPE SET COLUMN VALUE'";
  return section == MpsSection::columns ? "should be 'COLUMN ROW VALUE', with up to two rows"
                                        : "should be 'SET ROW VALUE', with up to two rows";
}

}  // namespace

MpsCard MpsCards::read(MpsSection section, const Fields& words) {
  std::optional<MpsCard> card = by_words(section, without_comment(words));
  if (is_fixed_ || !is_free_) {
    const std::optional<MpsCard> fixed = by_columns(words);
    if (!fixed) conclude_free();
    if (fixed && !(card && has_same_fields(*fixed, *card))) card = choose(section, card, *fixed);
  }
  if (!card || !is_complete(section, *card)) {
    scanner_.reject(trim(scanner_.line()), expected_in(section));
  }
  return *card;
}

void MpsCards::finish(Assumptions& assumptions) const {
  if (ambiguous_line_ == 0 || is_fixed_) return;
  assumptions.note(ambiguous_line_, ambiguous_text_,
                   "means one thing in fixed MPS and another in free; it is read as fixed, since "
                   "every line keeps to the fixed columns");
}

// A dollar sign starts a comment, unless it starts a name.
MpsCards::Words MpsCards::without_comment(Words words) const {
  for (std::size_t at = 2; at < words.size(); ++at) {
    const std::string_view word = words[at];
    if (word.front() == '$' && !names_.has_row(word) && !names_.columns.contains(word)) {
      return words.first(at);
    }
  }
  return words;
}

std::optional<MpsCard> MpsCards::by_words(MpsSection section, Words words) const {
  CardFields fields;
  bool has_owner = true;
  if (section == MpsSection::rows || section == MpsSection::bounds) {
    fields[0] = words.front();
    words = words.subspan(1);
  }
  if (section == MpsSection::bounds) {
    has_owner = words.size() > 2 || (words.size() == 2 && !bound_needs_value(fields[0]) &&
                                     (names_.columns.contains(words[1]) || !is_number(words[1])));
  } else if (section == MpsSection::right_sides || section == MpsSection::ranges) {
    has_owner = words.size() % 2 == 1;
  }
  const std::span rest = std::span(fields).subspan(has_owner ? 1 : 2);
  if (words.size() > rest.size()) return std::nullopt;
  for (std::size_t at = 0; at < words.size(); ++at) rest[at] = words[at];
  return card_of(fields);
}

// Nothing if a word strays from the fields.
std::optional<MpsCard> MpsCards::by_columns(Words words) const {
  const std::string_view line = scanner_.line();
  if (trim(line).find('\t') != std::string_view::npos) return std::nullopt;
  CardFields fields;
  std::size_t field = 0;
  for (const std::string_view word : words) {
    const auto start = static_cast<std::size_t>(word.data() - line.data());
    const std::size_t end = start + word.size();
    const bool is_comment =
        word.front() == '$' && start == kFieldStarts[4] && !names_.has_row(word);
    if (is_comment || start >= kSequenceNumberStart) break;
    while (field < fields.size() && end > kFieldEnds[field]) ++field;
    if (field == fields.size() || start < kFieldStarts[field]) return std::nullopt;
    const char* const first = fields[field].empty() ? word.data() : fields[field].data();
    fields[field] = {first, word.data() + word.size()};
  }
  return card_of(fields);
}

bool MpsCards::makes_sense(MpsSection section, const MpsCard& card) const {
  return is_complete(section, card) &&
         std::ranges::all_of(card.entries, [&](const MpsCard::Entry& entry) {
           if (entry.name.empty()) return true;
           const bool is_known = section == MpsSection::bounds ? names_.columns.contains(entry.name)
                                                               : names_.has_row(entry.name);
           return is_known && (entry.value.empty() || is_number(entry.value));
         });
}

std::optional<MpsCard> MpsCards::choose(MpsSection section, const std::optional<MpsCard>& free,
                                        const MpsCard& fixed) {
  const bool is_free_sound = free && makes_sense(section, *free);
  if (!makes_sense(section, fixed)) {
    if (is_free_sound) conclude_free();
    // With neither sound, the complete one leads to the more telling error.
    return !is_free_sound && is_complete(section, fixed) ? fixed : free;
  }
  if (!is_free_sound) {
    is_fixed_ = true;
  } else if (ambiguous_line_ == 0) {
    ambiguous_line_ = scanner_.line_number();
    ambiguous_text_ = trim(scanner_.line());
  }
  return fixed;
}

void MpsCards::conclude_free() {
  is_free_ = true;
  if (ambiguous_line_ == 0 || is_fixed_) return;
  scanner_.fail_at(ambiguous_line_,
                   fmt::format("{} keeps to the fixed columns, but line {} does not, and in free "
                               "MPS it means something else; space its words evenly if it is free",
                               excerpt(ambiguous_text_), scanner_.line_number()));
}

}  // namespace pivotry::io
