// CPLEX's LP format, in which a model is written as algebra.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "io/lp/cplex_tokens.hpp"

namespace pivotry::io {
namespace {

using cplex::Kind;
using cplex::Section;

// "value ≤ x" is "x ≥ value".
Kind mirrored(Kind relation) {
  if (relation == Kind::equals) return relation;
  return relation == Kind::at_most ? Kind::at_least : Kind::at_most;
}

void apply(Kind relation, double value, Sides& sides) {
  if (relation != Kind::at_most) sides.lower = value;
  if (relation != Kind::at_least) sides.upper = value;
}

class Parser {
 public:
  Parser(TextScanner& scanner, ModelBuilder& model) : scanner_(scanner), model_(model) {}

  void read() {
    read_objective();
    while (token().keyword->section != Section::end) read_section();
    tokens_.require_nothing_more();
    require_one_reading_of_names();
    model_.settle_negative_uppers(/*is_disputed=*/false);
    name_rows();
    program_.layout = Layout::row_major;
  }

 private:
  struct Term {
    Index column;
    double coefficient;
  };

  [[nodiscard]] const cplex::Token& token() const { return tokens_.current(); }
  [[nodiscard]] bool is_at_relation() const { return token().kind >= Kind::at_most; }
  [[nodiscard]] bool is_at_term() const {
    return tokens_.is(Kind::sign) || tokens_.is(Kind::number) || tokens_.is(Kind::name);
  }

  void read_objective() {
    if (token().keyword->section == Section::maximize) program_.sense = lp::Sense::maximize;
    tokens_.advance();
    if (tokens_.is(Kind::label)) tokens_.advance();
    model_.set_constant(read_expression());
    for (const Term& term : terms_) program_.costs[term.column] = term.coefficient;
    if (!tokens_.is(Kind::keyword)) tokens_.reject("+, - or Subject To");
  }

  void read_section() {
    const cplex::Keyword& keyword = *token().keyword;
    const std::string written(token().text);
    const Index line = scanner_.line_number();
    tokens_.advance();
    while (!tokens_.is(Kind::keyword)) {
      if (keyword.section == Section::unsupported) {
        refuse_feature(scanner_, line, written, keyword.feature);
      } else if (keyword.section == Section::constraints) {
        read_row();
      } else if (keyword.section == Section::bounds) {
        read_bound();
      } else {
        read_integer(keyword.section == Section::binary);
      }
    }
  }

  double take_signs() {
    double sign = 1;
    for (; tokens_.is(Kind::sign); tokens_.advance()) sign *= token().text == "-" ? -1 : 1;
    return sign;
  }

  double take_number() {
    const double sign = take_signs();
    if (!tokens_.is(Kind::number)) tokens_.reject("a number");
    const double value = sign * token().value;
    tokens_.advance();
    return value;
  }

  // The current token's column, which may be new.
  Index variable() {
    if (!tokens_.is(Kind::name)) tokens_.reject("a variable");
    Index column = columns_.find(token().text);
    if (column == NameTable::kAbsent) {
      tokens_.require_sound_name();
      column = columns_.size();
      model_.add_column(token().text);
      places_.push_back(0);
      if (!token().uncut_word.empty()) model_.hold_name(uncut_words_[column] = token().uncut_word);
    } else if (token().uncut_word.empty()) {
      uncut_words_.erase(column);
    }
    return column;
  }

  Kind take_relation() {
    if (!is_at_relation()) tokens_.reject("<=, >= or =");
    const Kind relation = token().kind;
    tokens_.advance();
    return relation;
  }

  void add_term(Index column, double coefficient) {
    std::uint32_t& place = places_[column];
    if (place == 0) {
      terms_.push_back({column, 0});
      place = static_cast<std::uint32_t>(terms_.size());
    }
    double& sum = terms_[place - 1].coefficient;
    sum += coefficient;
    if (!std::isfinite(sum)) scanner_.reject(columns_[column], "has an infinite coefficient");
  }

  // Gives its value if it is a constant, and otherwise 0.
  double read_term() {
    double coefficient = take_signs();
    if (!is_at_term()) tokens_.reject("a number or a variable");
    if (tokens_.is(Kind::number)) {
      coefficient *= take_number();
      if (!tokens_.is(Kind::times) && !tokens_.is(Kind::name)) return coefficient;
      if (tokens_.is(Kind::times)) tokens_.advance();
    }
    add_term(variable(), coefficient);
    tokens_.advance();
    return 0;
  }

  // Fills terms_, and gives the constant.
  double read_expression() {
    for (const Term& term : terms_) places_[term.column] = 0;
    terms_.clear();
    double constant = is_at_term() ? read_term() : 0;
    while (tokens_.is(Kind::sign)) constant += read_term();
    return constant;
  }

  // It ends with its line, since a sign on the next one starts a row without a label.
  double read_right_side() {
    double sum = take_number();
    while (tokens_.is(Kind::sign) && !token().starts_line) sum += take_number();
    return sum;
  }

  // "terms ≤ b", "a ≤ terms" or "a ≤ terms ≤ b", with any relation.
  void read_row() {
    const Index line = scanner_.line_number();
    const std::string label(tokens_.is(Kind::label) ? token().text : "");
    if (!label.empty()) tokens_.advance();
    const bool is_empty = is_at_relation();
    double constant = read_expression();
    const Kind relation = take_relation();
    Sides sides;
    const auto bound_by = [&](Kind kind, double value) {
      if (std::isnan(value) || !std::isfinite(constant)) {
        scanner_.fail_at(line, "the constants of this row have no finite sum");
      }
      apply(kind, as_bound(value) - constant, sides);
    };
    if (!terms_.empty() || is_empty) {
      bound_by(relation, read_right_side());
    } else {
      const double left = constant;
      if (!is_at_term()) tokens_.reject("a number or a variable");
      constant = read_expression();
      bound_by(mirrored(relation), left);
      if (take_second_relation(relation)) bound_by(relation, read_right_side());
    }
    if (!token().starts_line && !tokens_.is(Kind::label)) {
      tokens_.reject("the end of the row, whose variables must all be on one side");
    }
    model_.hold_name(label);
    append_on_huge_pages(program_.row_names, label);
    model_.add_row(label, sides, line);
    for (const Term& term : terms_) model_.add_entry(term.column, term.coefficient);
    append_on_huge_pages(program_.offsets, std::ssize(program_.values));
  }

  bool take_second_relation(Kind first) {
    if (!is_at_relation()) return false;
    if (first == Kind::equals || !tokens_.is(first))
      tokens_.reject("a range with <= twice or >= twice");
    tokens_.advance();
    return true;
  }

  // "x free", "x ≤ b", "a ≤ x" or "a ≤ x ≤ b", with any relation.
  void read_bound() {
    const Index line = scanner_.line_number();
    Sides sides;
    std::optional<Kind> first;
    if (!tokens_.is(Kind::name)) {
      const double left = as_bound(take_number());
      first = take_relation();
      apply(mirrored(*first), left, sides);
    }
    const Index column = variable();
    tokens_.advance();
    const bool is_free = !first && tokens_.is(Kind::name) && to_lower(token().text) == "free";
    if (is_free) {
      tokens_.advance();
      sides = {-lp::kInfinity, lp::kInfinity};
    } else if (!first || take_second_relation(*first)) {
      const Kind relation = first ? *first : take_relation();
      apply(relation, as_bound(take_number()), sides);
    }
    // The last bound counts, but to Gurobi "free" keeps an upper one and a binary stays in [0, 1].
    const bool is_disputed =
        (is_free && program_.column_upper[column] < lp::kInfinity) ||
        (model_.column(column).is_binary && (sides.lower.value_or(0) < 0 || sides.upper > 1));
    model_.set_bounds(column, sides, line, is_disputed);
  }

  void read_integer(bool is_binary) {
    const Index column = variable();
    model_.mark_integer(column);
    if (is_binary) {
      model_.column(column).is_binary = true;
      const Sides sides = {std::max(program_.column_lower[column], 0.0),
                           std::min(program_.column_upper[column], 1.0)};
      model_.set_bounds(column, sides, scanner_.line_number(), /*is_repeat_disputed=*/true);
    }
    tokens_.advance();
  }

  // The rest of the file must agree with how a word such as a-b was read: it is a difference if a
  // is a variable by itself, and a name if not. Likewise for x/y and abs(x).
  void require_one_reading_of_names() {
    for (const auto& [column, word] : uncut_words_) {
      model_.chooses_first(kNames, word, model_.column(column).line);
    }
    for (Index column = 0; column < columns_.size(); ++column) {
      const std::string_view name = columns_[column];
      if (!cplex::may_be_algebra(name, columns_)) continue;
      const Index line = model_.column(column).line;
      if (model_.chooses_first(kNames, name, line)) return;
      scanner_.fail_at(line, "{} is algebra that the format lacks", excerpt(name));
    }
  }

  // Solutions go by name, so a row with no label or a used one gets its number.
  void name_rows() {
    NameTable taken;
    std::vector<Index> unnamed;
    for (Index row = 0; row < program_.rows(); ++row) {
      const std::string& label = program_.row_names[row];
      if (label.empty() || !taken.add(label)) unnamed.push_back(row);
    }
    for (const Index row : unnamed) {
      std::string& name = program_.row_names[row];
      name += fmt::format("{}{}", name.empty() ? 'c' : '#', row + 1);
      while (taken.contains(name)) name += '_';
    }
  }

  TextScanner& scanner_;
  ModelBuilder& model_;
  LinearProgram& program_ = model_.program();
  const NameTable& columns_ = model_.column_names();
  cplex::Tokens tokens_{scanner_, model_};
  std::vector<Term> terms_;
  // Each column's place in terms_, counted from 1.
  std::vector<std::uint32_t> places_;
  // The columns seen only at the start of such a word as a-b, with that word.
  std::map<Index, std::string> uncut_words_;
};

}  // namespace

bool opens_cplex_objective(std::string_view line) {
  line = line.substr(0, line.find('\\'));
  const cplex::Keyword* const keyword = cplex::cut_keyword(line);
  return keyword != nullptr && keyword->section <= Section::maximize;
}

void read_cplex_lp(TextScanner& scanner, ModelBuilder& model) {
  Parser(scanner, model).read();
}

}  // namespace pivotry::io
