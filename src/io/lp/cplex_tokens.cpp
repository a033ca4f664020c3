#include "io/lp/cplex_tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/lp/formats.hpp"
#include "io/text/text.hpp"
#include "pivotry/lp.hpp"

namespace pivotry::io {
namespace {

using enum CplexSection;
using Kind = CplexToken::Kind;

// A phrase comes before its first word.
constexpr auto kKeywords = std::to_array<CplexKeyword>({
    {"minimize", minimize},
    {"minimise", minimize},
    {"minimum", minimize},
    {"min", minimize},
    {"maximize", maximize},
    {"maximise", maximize},
    {"maximum", maximize},
    {"max", maximize},
    {"subject to", constraints},
    {"such that", constraints},
    {"st", constraints},
    {"s.t.", constraints},
    {"st.", constraints},
    {"s.t", constraints},
    {"lazy constraints 2", constraints},
    {"lazy constraints 3", constraints},
    {"lazy constraints", constraints},
    {"bounds", bounds},
    {"bound", bounds},
    {"general constraints", unsupported, "general constraints"},
    {"generals", general},
    {"general", general},
    {"gen", general},
    {"integers", general},
    {"integer", general},
    {"int", general},
    {"binaries", binary},
    {"binary", binary},
    {"bin", binary},
    {"semi-continuous", unsupported, "semi-continuous variables"},
    {"semicontinuous", unsupported, "semi-continuous variables"},
    {"semis", unsupported, "semi-continuous variables"},
    {"semi", unsupported, "semi-continuous variables"},
    {"sos", unsupported, "special ordered sets (SOS)"},
    {"user cuts", unsupported, "cuts for an integer program"},
    {"pwlobj", unsupported, "a piecewise-linear objective"},
    {"pwl", unsupported, "piecewise-linear constraints"},
    {"scenario", unsupported, "several scenarios"},
    {"end", end},
});

constexpr std::array<bool, 256> kEndsName = [] {
  std::array<bool, 256> ends{};
  for (std::size_t control = 0; control <= ' '; ++control) ends[control] = true;
  for (const unsigned char symbol : std::string_view("+-<>=:*^")) ends[symbol] = true;
  return ends;
}();

bool ends_name(char c) {
  return kEndsName[static_cast<unsigned char>(c)];
}

std::size_t skip_digits(std::string_view text, std::size_t at) {
  while (at < text.size() && is_digit(text[at])) ++at;
  return at;
}

// Square brackets protect signs, as in ship[Saint-Malo].
std::size_t name_length(std::string_view text) {
  int depth = 0;
  const auto is_end = [&depth](char c) {
    if (c == '[' || c == ']') depth += c == '[' ? 1 : -1;
    return depth > 0 ? is_blank(c) : ends_name(c);
  };
  return static_cast<std::size_t>(std::ranges::find_if(text, is_end) - text.begin());
}

bool has_relation(std::string_view text) {
  return text.find_first_of("<>=") != std::string_view::npos;
}

// Gurobi's second line, and PuLP's first.
bool is_writers_mark(std::string_view line) {
  return line.starts_with("\\ LP format - for model browsing") ||
         (line.starts_with("\\* ") && line.ends_with(" *\\") && std::ranges::count(line, ' ') == 2);
}

// The length of `spelling` at the start of `text`, or 0.
std::size_t match(std::string_view text, std::string_view spelling) {
  std::size_t at = 0;
  for (const char wanted : spelling) {
    if (at == text.size()) return 0;
    const char c = text[at++];
    const bool is_capital = c >= 'A' && c <= 'Z';
    if (wanted == ' ' ? !is_blank(c) : wanted != (is_capital ? c - 'A' + 'a' : c)) return 0;
    while (wanted == ' ' && at < text.size() && is_blank(text[at])) ++at;
  }
  return at == text.size() || ends_name(text[at]) ? at : 0;
}

// A model pasted from a document has these, which would otherwise pass for parts of names.
std::string respell(std::string_view line) {
  using Respelling = std::pair<std::string_view, std::string_view>;
  static constexpr std::array<Respelling, 8> kRespellings = {{
      {"\u2212", "-"},
      {"\u2013", "-"},
      {"\u00D7", "*"},
      {"\u00B7", "*"},
      {"\u00B2", "^2"},
      {"\u2264", "<="},
      {"\u2265", ">="},
      {"\u00A0", " "},
  }};
  std::string plain;
  while (!line.empty()) {
    const auto* const found = std::ranges::find_if(
        kRespellings, [&](const Respelling& pair) { return line.starts_with(pair.first); });
    const bool is_found = found != kRespellings.end();
    plain += is_found ? found->second : line.substr(0, 1);
    line.remove_prefix(is_found ? found->first.size() : 1);
  }
  return plain;
}

// The keyword that `text` starts with, if any, which is then cut from it with the blanks after.
std::optional<CplexKeyword> take_cplex_keyword(std::string_view& text) {
  if (text.empty() || text.front() < 'A') return std::nullopt;
  for (const CplexKeyword& keyword : kKeywords) {
    if (const std::size_t length = match(text, keyword.spelling); length > 0) {
      text = trim(text.substr(length));
      return keyword;
    }
  }
  return std::nullopt;
}

}  // namespace

bool opens_cplex_objective(std::string_view line) {
  line = line.substr(0, line.find('\\'));
  const std::optional<CplexKeyword> keyword = take_cplex_keyword(line);
  return keyword && keyword->section <= maximize;
}

CplexTokens::CplexTokens(TextScanner& scanner, const ModelBuilder& model)
    : scanner_(scanner), model_(model) {
  while (load_line() && !take_keyword()) {
    is_marked_by_writer_ = is_marked_by_writer_ || is_writers_mark(trim(scanner_.line()));
    token_.text = rest_;
    if (has_relation(rest_) || rest_.starts_with("/*")) reject("Minimize or Maximize");
  }
  if (!section_)
    scanner_.fail("the file has no Minimize or Maximize, so it is not in CPLEX's LP format");
  if (match(rest_, "multi-objectives") > 0) {
    refuse_feature(scanner_, scanner_.line_number(), rest_, "several objectives");
  }
}

void CplexTokens::advance() {
  const bool starts_word = rest_.empty() || is_blank(rest_.front()) || token_.kind <= Kind::label;
  rest_ = trim(rest_);
  token_.starts_line = rest_.empty();
  token_.uncut_word = {};
  while (rest_.empty()) {
    if (!load_line()) scanner_.fail("truncated: the file ends before End");
  }
  if (token_.starts_line && take_keyword()) return;
  if (starts_word) {
    word_ = {rest_.begin(), std::ranges::find_if(rest_, is_blank)};
    if (take_label() || take_whole_name()) return;
  }
  if (is_digit(rest_.front()) || rest_.front() == '.') {
    take_number();
  } else if (ends_name(rest_.front()) || rest_.front() == '[') {
    take_symbol();
  } else {
    take_name(starts_word);
  }
}

void CplexTokens::require_sound_name() const {
  if (names_ == "whole") return;
  const std::string_view name = token_.text;
  const auto count = [name](char c) { return std::ranges::count(name, c); };
  if (name.find_first_of(is_marked_by_writer_ ? "/|,;" : "(/|,;") == 0 || name.ends_with(',') ||
      name.ends_with(';') || count('(') != count(')') || count('[') != count(']') ||
      count('{') != count('}')) {
    reject("a variable, in a sum without parentheses or division");
  }
}

void CplexTokens::require_nothing_more() {
  while (rest_.empty()) {
    if (!load_line()) return;
  }
  scanner_.reject(rest_, "comes after End, which ends the model");
}

void CplexTokens::reject(std::string_view expected) const {
  const std::string_view line = scanner_.line();
  std::string_view hint;
  if (line.find(';') != std::string_view::npos || line.find("/*") != std::string_view::npos) {
    hint = "; neither lp_solve's format nor a spreadsheet's is read, only CPLEX's as plain text";
  } else if (token_.text.find_first_of(",\"") != std::string_view::npos) {
    hint = "; if a spreadsheet added quotes or separators, save the model as plain text";
  } else if (section_ && names_.empty() && (is_marked_by_writer_ || token_.text != word_)) {
    hint = "; --names whole takes each word for one name, and --names split ends one at a sign";
  }
  scanner_.fail(fmt::format("expected {}, not {}{}", expected, excerpt(token_.text), hint));
}

// False at the end of the file.
bool CplexTokens::load_line() {
  if (!scanner_.next_line()) return false;
  // GLPK moves the objective's constant to a comment, which no solver reads back.
  if (scanner_.line().starts_with("\\* constant term"))
    scanner_.stream().note("constant", "left out");
  rest_ = scanner_.line().substr(0, scanner_.line().find('\\'));
  const auto holds = [this](char c) { return rest_.find(c) != std::string_view::npos; };
  if ((holds('\xC2') || holds('\xC3') || holds('\xE2')) && !is_marked_by_writer_ &&
      names_ != "whole") {
    respelled_line_ = respell(rest_);
    rest_ = respelled_line_;
  }
  rest_ = trim(rest_);
  // In a large model each variable is a cache miss. Those of a line can pass together.
  constexpr std::size_t kFarthestAhead = 1024;
  split_fields(rest_.substr(0, kFarthestAhead), kBlanks, words_);
  for (const std::string_view word : words_) {
    if (word.front() >= 'A') model_.column_names().prefetch(word);
  }
  return true;
}

bool CplexTokens::take_keyword() {
  std::string_view after = rest_;
  const std::optional<CplexKeyword> keyword = take_cplex_keyword(after);
  const std::string_view word = trim(rest_.substr(0, rest_.size() - after.size()));
  if (!keyword || !may_open(keyword->section, word, after)) return false;
  token_.kind = Kind::keyword;
  token_.text = word_ = word;
  token_.keyword = *keyword;
  section_ = keyword->section;
  rest_ = after.substr(after.starts_with(':') ? 1 : 0);
  return true;
}

// Rows and variables may be called max, st or bin, so a keyword is one only where it can be.
bool CplexTokens::may_open(CplexSection section, std::string_view word,
                           std::string_view after) const {
  if (!section_) return section <= maximize;
  const bool awaits_operand = token_.kind >= Kind::sign;
  if (section <= maximize || awaits_operand) return false;
  const bool may_be_name = is_marked_by_writer_ || is_blank(scanner_.line().front());
  if (may_be_name && model_.column_names().contains(word)) return false;
  if (section == constraints) return *section_ <= maximize || std::ranges::any_of(word, is_blank);
  return after.empty() || (!ends_name(after.front()) && match(after, "free") == 0);
}

// A word that ends with a colon is a label whatever it holds.
bool CplexTokens::take_label() {
  const bool has_colon = word_.ends_with(':');
  const bool may_open_row = token_.starts_line || is(Kind::keyword) || has_colon;
  if (!may_open_row || section_ > constraints || is(Kind::label) || token_.kind >= Kind::sign)
    return false;
  const std::size_t length = has_colon ? word_.size() - 1 : name_length(word_);
  if (length == 0 || !trim(rest_.substr(length)).starts_with(':')) return false;
  take(Kind::label, length);
  rest_ = trim(rest_).substr(1);
  return true;
}

bool CplexTokens::take_whole_name() {
  if (names_ != "whole" || is_real_number(word_) || is_infinity(word_) ||
      word_.find_first_not_of("+-<>=*^[]") == std::string_view::npos) {
    return false;
  }
  take(Kind::name, word_.size());
  return true;
}

// In 3e2x the exponent is 2, and in 3ex there is none.
void CplexTokens::take_number() {
  std::size_t length = skip_digits(rest_, 0);
  while (rest_.substr(length).starts_with('.')) length = skip_digits(rest_, length + 1);
  if (const std::string_view tail = rest_.substr(length);
      tail.size() > 1 && (tail[0] == 'e' || tail[0] == 'E')) {
    const std::size_t first_digit = tail[1] == '+' || tail[1] == '-' ? 2 : 1;
    const std::size_t stop = skip_digits(tail, first_digit);
    if (stop > first_digit) length += stop;
  }
  // A comma is no decimal mark here, so it joins the number to spoil it.
  if (rest_.substr(length).starts_with(',')) length = skip_digits(rest_, length + 1);
  take(Kind::number, length);
  token_.value = scanner_.number<double>(token_.text);
}

void CplexTokens::take_name(bool starts_word) {
  const bool is_spaced = is_marked_by_writer_ && names_.empty();
  take(Kind::name, is_spaced && starts_word ? word_.size() : name_length(rest_));
  if (is_infinity(token_.text)) {
    token_.kind = Kind::number;
    token_.value = lp::kInfinity;
    return;
  }
  if (is_spaced && !starts_word) model_.chooses_first(kNames, word_, scanner_.line_number());
  if (!rest_.starts_with('+') && !rest_.starts_with('-')) return;
  // Fortran's 1D+3 is not in the format, and would pass for 1 D + 3.
  const bool may_be_exponent = token_.text == "D" || token_.text == "d";
  if (may_be_exponent || (starts_word && !has_relation(word_))) token_.uncut_word = word_;
}

void CplexTokens::take_symbol() {
  const char first = rest_.front();
  const char second = rest_.size() > 1 ? rest_[1] : ' ';
  if (first == '[' || first == '^' || (first == '*' && is(Kind::name))) {
    refuse_feature(scanner_, scanner_.line_number(), rest_, "quadratic terms");
  } else if (rest_.starts_with("->") || rest_.starts_with("<->")) {
    refuse_feature(scanner_, scanner_.line_number(), trim(scanner_.line()),
                   "an indicator constraint");
  } else if (first == '+' || first == '-') {
    take(Kind::sign, 1);
  } else if (first == '*') {
    take(Kind::times, 1);
  } else if (first == '<' || first == '>') {
    take(first == '<' ? Kind::at_most : Kind::at_least, second == '=' ? 2 : 1);
  } else if (first == '=' && (second == '<' || second == '>')) {
    take(second == '<' ? Kind::at_most : Kind::at_least, 2);
  } else if (first == '=') {
    take(Kind::equals, second == '=' ? 2 : 1);
  } else {
    take(Kind::name, 1);
    reject("a term or a relation");
  }
}

void CplexTokens::take(Kind kind, std::size_t length) {
  token_.kind = kind;
  token_.text = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

}  // namespace pivotry::io
