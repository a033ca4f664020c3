// The words, numbers and signs of a file in CPLEX's LP format.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/lp/model_builder.hpp"

namespace pivotry::io::cplex {

enum class Section : std::uint8_t {
  minimize,
  maximize,
  constraints,
  bounds,
  general,
  binary,
  unsupported,
  end
};
using enum Section;

struct Keyword {
  /// In lower case. A space stands for any run of blanks.
  std::array<std::string_view, 6> spellings;
  Section section;
  /// What an unsupported section holds.
  std::string_view feature = {};
};

enum class Kind : std::uint8_t {
  keyword,
  label,  ///< A name with a colon after it.
  name,
  number,  ///< Without its sign. It may be infinite.
  sign,
  times,
  at_most,
  at_least,
  equals
};

struct Token {
  Kind kind = Kind::keyword;
  /// It lasts until the next token is read.
  std::string_view text;
  /// Of a number.
  double value = 0;
  /// The word that a name starts, if a sign cut it short and all of it could be a name.
  std::string_view uncut_word;
  const Keyword* keyword = nullptr;
  bool starts_line = false;
};

// A phrase comes before its first word.
inline constexpr auto kKeywords = std::to_array<Keyword>({
    {{"minimize", "minimise", "minimum", "min"}, minimize},
    {{"maximize", "maximise", "maximum", "max"}, maximize},
    {{"subject to", "such that", "st", "s.t.", "st.", "s.t"}, constraints},
    {{"lazy constraints 2", "lazy constraints 3", "lazy constraints"}, constraints},
    {{"bounds", "bound"}, bounds},
    {{"general constraints"}, unsupported, "general constraints"},
    {{"generals", "general", "gen", "integers", "integer", "int"}, general},
    {{"binaries", "binary", "bin"}, binary},
    {{"semi-continuous", "semicontinuous", "semis", "semi"},
     unsupported,
     "semi-continuous variables"},
    {{"sos"}, unsupported, "special ordered sets (SOS)"},
    {{"user cuts"}, unsupported, "cuts for an integer program"},
    {{"pwlobj"}, unsupported, "a piecewise-linear objective"},
    {{"pwl"}, unsupported, "piecewise-linear constraints"},
    {{"scenario"}, unsupported, "several scenarios"},
    {{"end"}, end},
});

inline constexpr std::array<bool, 256> kEndsName = [] {
  std::array<bool, 256> ends{};
  for (std::size_t control = 0; control <= ' '; ++control) ends[control] = true;
  for (const unsigned char symbol : std::string_view("+-<>=:*^")) ends[symbol] = true;
  return ends;
}();

inline bool ends_name(char c) {
  return kEndsName[static_cast<unsigned char>(c)];
}

inline std::size_t skip_digits(std::string_view text, std::size_t at) {
  while (at < text.size() && is_digit(text[at])) ++at;
  return at;
}

// Square brackets protect signs, as in ship[Saint-Malo].
inline std::size_t name_length(std::string_view text) {
  int depth = 0;
  const auto is_end = [&depth](char c) {
    if (c == '[' || c == ']') depth += c == '[' ? 1 : -1;
    return depth > 0 ? is_blank(c) : ends_name(c);
  };
  return static_cast<std::size_t>(std::ranges::find_if(text, is_end) - text.begin());
}

inline bool has_relation(std::string_view text) {
  return text.find_first_of("<>=") != std::string_view::npos;
}

// Gurobi's second line, and PuLP's first.
inline bool is_writers_mark(std::string_view line) {
  return line.starts_with("\\ LP format - for model browsing") ||
         (line.starts_with("\\* ") && line.ends_with(" *\\") && std::ranges::count(line, ' ') == 2);
}

// The length of `spelling` at the start of `text`, or 0.
inline std::size_t match(std::string_view text, std::string_view spelling) {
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
inline std::string respell(std::string_view line) {
  constexpr std::array<std::string_view, 8> kTypeset = {"\u2212", "\u2013", "\u00D7", "\u00B7",
                                                        "\u00B2", "\u2264", "\u2265", "\u00A0"};
  constexpr std::array<std::string_view, 8> kPlain = {"-", "-", "*", "*", "^2", "<=", ">=", " "};
  std::string plain(line);
  for (std::size_t at = 0; at < kPlain.size(); ++at)
    plain = replaced(plain, kTypeset[at], kPlain[at]);
  return plain;
}

// Names may hold parentheses and more, but one such as "(x" or "y)" is a piece of algebra.
inline bool is_sound_name(std::string_view name, bool may_open_with_parenthesis) {
  const auto count = [name](char c) { return std::ranges::count(name, c); };
  return name.find_first_of(may_open_with_parenthesis ? "/|,;" : "(/|,;") != 0 &&
         !name.ends_with(',') && !name.ends_with(';') && count('(') == count(')') &&
         count('[') == count(']') && count('{') == count('}');
}

inline constexpr std::string_view kAlgebraSigns = "+-<>=:*^/,;)";

// What would be the first variable if the name were algebra, such as x in x/y or abs(x).
inline std::optional<std::string_view> first_operand(std::string_view name) {
  const std::string_view call = name.substr(0, name.find('(') + 1);
  const bool is_call = is_one_of(call, {"(", "abs(", "sqrt(", "log(", "exp(", "max(", "min("});
  const std::size_t start = is_call ? call.size() : 0;
  const std::size_t cut = name.find_first_of(kAlgebraSigns);
  if (cut == std::string_view::npos) return std::nullopt;
  return name.substr(start, cut - start);
}

// Whether the name may be algebra, in a model with these columns.
inline bool may_be_algebra(std::string_view name, const NameTable& columns) {
  const std::optional<std::string_view> operand = first_operand(name);
  if (!operand) return false;
  const std::string_view rest = name.substr(name.find_first_of(kAlgebraSigns));
  return (rest.starts_with('/') && is_real_number(rest.substr(1))) || columns.contains(*operand);
}

// The keyword that `text` starts with, or null. It is then cut from it with the blanks after.
inline const Keyword* cut_keyword(std::string_view& text) {
  if (text.empty() || text.front() < 'A') return nullptr;
  for (const Keyword& keyword : kKeywords) {
    for (const std::string_view spelling : keyword.spellings) {
      if (spelling.empty()) break;
      const std::size_t length = match(text, spelling);
      if (length == 0) continue;
      text = trim(text.substr(length));
      return &keyword;
    }
  }
  return nullptr;
}

/// Gurobi and PuLP put blanks around names and allow signs in them, and people do neither. So in a
/// file that those two have marked as theirs a name runs to a blank, and elsewhere to a sign.
class Tokens {
 public:
  /// Starts at the objective's keyword, past any title.
  Tokens(TextScanner& scanner, ModelBuilder& model) : scanner_(scanner), model_(model) {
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

  [[nodiscard]] const Token& current() const { return token_; }
  [[nodiscard]] bool is(Kind kind) const { return token_.kind == kind; }

  /// Throws at the end of the file, since a whole one has the keyword End before it.
  void advance() {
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

  void require_sound_name() const {
    if (names_ != "whole" && !is_sound_name(token_.text, is_marked_by_writer_))
      reject("a variable, in a sum without parentheses or division");
  }

  /// At End: throws if anything but comments follows.
  void require_nothing_more() {
    while (rest_.empty()) {
      if (!load_line()) return;
    }
    scanner_.reject(rest_, "comes after End, which ends the model");
  }

  /// Throws, saying that `expected` should stand where the current token does.
  [[noreturn]] void reject(std::string_view expected) const {
    const std::string_view line = scanner_.line();
    std::string_view hint;
    if (line.find(';') != std::string_view::npos || line.find("/*") != std::string_view::npos) {
      hint = "; neither lp_solve's format nor a spreadsheet's is read, only CPLEX's as plain text";
    } else if (token_.text.find_first_of(",\"") != std::string_view::npos) {
      hint = "; if a spreadsheet added quotes or separators, save the model as plain text";
    } else if (section_ && names_.empty() && (is_marked_by_writer_ || token_.text != word_)) {
      hint = "; --names whole takes each word for one name, and --names split ends one at a sign";
    }
    scanner_.fail("expected {}, not {}{}", expected, excerpt(token_.text), hint);
  }

 private:
  // False at the end of the file.
  bool load_line() {
    if (!scanner_.next_line()) return false;
    // GLPK writes the objective's constant only in this comment, below the objective's terms.
    constexpr std::string_view kConstant = "\\* constant term =";
    if (const std::string_view line = scanner_.line(); line.starts_with(kConstant)) {
      const std::string_view rest = line.substr(kConstant.size());
      model_.set_constant(scanner_.number<double>(trim(rest.substr(0, rest.find("*\\")))));
      scanner_.stream().note("constant", "from GLPK's comment");
    }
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

  bool take_keyword() {
    std::string_view after = rest_;
    const Keyword* const keyword = cut_keyword(after);
    const std::string_view word = trim(rest_.substr(0, rest_.size() - after.size()));
    if (keyword == nullptr || !may_open(keyword->section, word, after)) return false;
    token_.kind = Kind::keyword;
    token_.text = word_ = word;
    token_.keyword = keyword;
    section_ = keyword->section;
    rest_ = after.substr(after.starts_with(':') ? 1 : 0);
    return true;
  }

  // Rows and variables may be called max, st or bin, so a keyword is one only where it can be.
  [[nodiscard]] bool may_open(Section section, std::string_view word,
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
  bool take_label() {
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

  bool take_whole_name() {
    if (names_ != "whole" || is_real_number(word_) || is_infinity(word_) ||
        word_.find_first_not_of("+-<>=*^[]") == std::string_view::npos) {
      return false;
    }
    take(Kind::name, word_.size());
    return true;
  }

  // In 3e2x the exponent is 2, and in 3ex there is none.
  void take_number() {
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

  void take_name(bool starts_word) {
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

  void take_symbol() {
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

  void take(Kind kind, std::size_t length) {
    token_.kind = kind;
    token_.text = rest_.substr(0, length);
    rest_.remove_prefix(length);
  }

  TextScanner& scanner_;
  ModelBuilder& model_;
  const std::string& names_ = model_.options().names;
  bool is_marked_by_writer_ = false;
  Token token_;
  std::optional<Section> section_;
  std::string_view rest_;
  // The run without blanks that the token is part of.
  std::string_view word_;
  std::string respelled_line_;
  Fields words_;
};

}  // namespace pivotry::io::cplex
