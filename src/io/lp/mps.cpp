// MPS files, fixed and free: their sections, comments and markers.
#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "io/lp/mps_model.hpp"
#include "io/text/cells.hpp"

namespace pivotry::io {
namespace {

struct Header {
  std::string_view keyword;
  MpsSection section;
  // What an unsupported section holds.
  std::string_view feature = {};
};

constexpr auto kHeaders = std::to_array<Header>({
    {"name", MpsSection::name},
    {"objsense", MpsSection::sense},
    {"objsens", MpsSection::sense},
    {"objname", MpsSection::objective_name},
    {"rows", MpsSection::rows},
    {"lazycons", MpsSection::rows},
    {"columns", MpsSection::columns},
    {"rhs", MpsSection::right_sides},
    {"ranges", MpsSection::ranges},
    {"bounds", MpsSection::bounds},
    {"endata", MpsSection::end},
    {"quadobj", MpsSection::unsupported, "quadratic terms"},
    {"qmatrix", MpsSection::unsupported, "quadratic terms"},
    {"qsection", MpsSection::unsupported, "quadratic terms"},
    {"qcmatrix", MpsSection::unsupported, "quadratic terms"},
    {"csection", MpsSection::unsupported, "a cone"},
    {"sos", MpsSection::unsupported, "special ordered sets (SOS)"},
    {"sets", MpsSection::unsupported, "special ordered sets (SOS)"},
    {"indicators", MpsSection::unsupported, "indicator constraints"},
    {"gencons", MpsSection::unsupported, "general constraints"},
    {"pwlobj", MpsSection::unsupported, "a piecewise-linear objective"},
    {"scenarios", MpsSection::unsupported, "several scenarios"},
    {"usercuts", MpsSection::unsupported, "cuts for an integer program"},
});

std::optional<lp::Sense> sense_named(std::string_view text) {
  const std::string word = to_lower(text);
  if (is_one_of(word, {"max", "maximize", "maximise"})) return lp::Sense::maximize;
  if (is_one_of(word, {"min", "minimize", "minimise"})) return lp::Sense::minimize;
  return std::nullopt;
}

bool is_glpks_header(std::string_view line) {
  return line.starts_with("* Format:     ") && line.find(" MPS") != std::string_view::npos;
}

// A longer line's words could take many times its size.
constexpr std::size_t kLongestLine = 1 << 16;

class MpsReader {
 public:
  MpsReader(TextScanner& scanner, ModelBuilder& builder) : scanner_(scanner), builder_(builder) {}

  void read() {
    while (next_line()) {
      if (scanner_.line().front() == '*') {
        // PuLP records the sense in a comment, and nowhere else.
        const bool says_max = !has_rows_ && to_lower(scanner_.line().substr(0, 10)) == "*sense:max";
        if (says_max) maximize_comment_line_ = scanner_.line_number();
        if (!has_rows_ && is_glpks_header(scanner_.line())) glpk_line_ = scanner_.line_number();
        continue;
      }
      split_line();
      look_ahead();
      if (read_plain_entries()) continue;
      const Header* const header = find_header();
      if (header_.section == MpsSection::end) {
        // Prose may follow, but no more of a model, such as the quadratic part of some.
        if (header == nullptr && !is_blank(scanner_.line().front())) continue;
        scanner_.reject(trim(scanner_.line()), "comes after ENDATA, which ends the model");
      } else if (header != nullptr) {
        open_section(*header);
      } else {
        read_data();
      }
    }
    if (!has_rows_) scanner_.fail("the file has no ROWS section, so it is not MPS");
    if (header_.section != MpsSection::end) scanner_.fail("truncated: the file ends before ENDATA");
    sheet_.require_certain();
    model_.finish();
    settle_sense();
    settle_constant();
  }

 private:
  // Undoes a spreadsheet's quotes, separators and decimal commas. The first row shows if it has
  // any.
  bool next_line() {
    while (scanner_.next_line()) {
      const std::string_view line = scanner_.line();
      if ((has_cards_ && !is_sheet_) || line.size() > kLongestLine || line.front() == '*')
        return true;
      const bool is_plain =
          std::ranges::none_of(line, [](char c) { return c == ',' || c == ';' || c == '"'; });
      if (has_cards_ && is_plain) return true;
      if (!has_cards_) sheet_.forget_separator();
      const bool has_words = !sheet_.split(line).empty();
      if (!has_cards_) is_sheet_ = sheet_.allows_decimal_commas() || trim(line).starts_with('"');
      if (!is_sheet_ || is_plain) return true;
      rewrite_line(line);
      if (has_words) return true;
    }
    return false;
  }

  void rewrite_line(std::string_view line) {
    plain_line_.assign(line.find_first_not_of(" \t,;\"") > 1 || is_blank(line.front()) ? 1 : 0,
                       ' ');
    for (std::size_t at = 0; at < sheet_.words().size(); ++at) {
      const std::string_view word = sheet_.words()[at];
      const bool is_number = has_cards_ && word.find_first_not_of("0123456789+-.,eE") > word.size();
      plain_line_.append(is_number ? sheet_.number(at) : word) += ' ';
    }
    scanner_.replace_line(plain_line_);
    upcoming_line_ = 0;
  }

  void split_line() {
    if (scanner_.line_number() == upcoming_line_) {
      words_.swap(upcoming_words_);
      return;
    }
    if (scanner_.line().size() > kLongestLine) scanner_.fail("the line is too long for MPS");
    split_fields(scanner_.line(), kBlanks, words_);
  }

  // In a large model each name is a cache miss, which can pass while the line above it is read.
  void look_ahead() {
    const std::string_view line = scanner_.upcoming_line();
    if (line.empty() || line.size() > kLongestLine) return;
    split_fields(line, kBlanks, upcoming_words_);
    upcoming_line_ = scanner_.line_number() + 1;
    model_.names().prefetch(header_.section, upcoming_words_);
  }

  // Nearly all of a free file is such lines, which can hold no header, marker or comment.
  bool read_plain_entries() {
    if (header_.section != MpsSection::columns || !cards_.are_free() ||
        !is_blank(scanner_.line().front())) {
      return false;
    }
    const auto is_plain = [&](std::size_t at) {
      return words_[at].front() != '$' && words_[at].front() != '\'';
    };
    const bool has_two = words_.size() == 5 && is_plain(3) && is_plain(4);
    if ((!has_two && words_.size() != 3) || !is_plain(1) || !is_plain(2)) return false;
    const MpsCard::Entry second = has_two ? MpsCard::Entry{words_[3], words_[4]} : MpsCard::Entry();
    model_.add_coefficients({{}, words_[0], {{{words_[1], words_[2]}, second}}},
                            is_among_integers_);
    return true;
  }

  // Headers start in column 1 and data after it, but free files break both rules. A lone word is
  // no entry of these sections, and three words are no header of one.
  [[nodiscard]] const Header* find_header() const {
    using enum MpsSection;
    const bool holds_entries = header_.section >= rows && header_.section <= unsupported;
    if (is_blank(scanner_.line().front()) && holds_entries && words_.size() > 1) return nullptr;
    const auto* const header = std::ranges::find(kHeaders, to_lower(words_[0]), &Header::keyword);
    if (header == kHeaders.end()) return nullptr;
    if (holds_entries && words_.size() > 2 && header->section != unsupported) return nullptr;
    const bool repeats_right_sides =
        header_.section == right_sides && header->section == right_sides;
    return repeats_right_sides && words_.size() > 1 ? nullptr : header;
  }

  void open_section(const Header& header) {
    header_ = header;
    header_line_ = scanner_.line_number();
    header_word_ = words_[0];
    has_rows_ = has_rows_ || header.section == MpsSection::rows;
    const std::string_view rest = trim(trim(scanner_.line()).substr(header_word_.size()));
    if (!rest.empty() && header.section < MpsSection::rows) read_setting(rest);
  }

  void read_setting(std::string_view text) {
    if (header_.section == MpsSection::name) {
      // On a line of its own, a name is one word: more may be a misspelt OBJSENSE MAX.
      const bool has_own_line = scanner_.line_number() != header_line_;
      if (has_own_line && (!builder_.program().name.empty() || words_.size() > 1)) {
        scanner_.reject(text, "should open a section, such as ROWS");
      }
      builder_.program().name = text;
    } else if (header_.section == MpsSection::objective_name) {
      model_.name_objective(text);
    } else {
      const std::optional<lp::Sense> sense = sense_named(text);
      if (!sense) scanner_.reject(text, "is not a sense: those are MIN and MAX");
      if (std::exchange(sense_, sense).value_or(*sense) != sense) {
        scanner_.reject(text, "contradicts the sense above");
      }
    }
  }

  void read_data() {
    const MpsSection section = header_.section;
    if (section == MpsSection::none) {
      // A title is ignored, unless it may be the sense under a misspelt header.
      if (sense_named(words_.back())) scanner_.reject(words_.back(), "should follow OBJSENSE");
    } else if (section == MpsSection::unsupported) {
      refuse_feature(scanner_, header_line_, header_word_, header_.feature);
    } else if (section < MpsSection::rows) {
      read_setting(trim(scanner_.line()));
    } else if (words_.size() == 1 && !is_blank(scanner_.line().front())) {
      scanner_.reject(words_[0], "is not a section of MPS");
    } else if (section != MpsSection::columns || !read_marker()) {
      read_card(section);
    }
  }

  void read_card(MpsSection section) {
    // Gurobi and CPLEX put a priority, a weight and two tolerances after each of several
    // objectives.
    if (section == MpsSection::rows && words_.size() == 6 && to_lower(words_[0]) == "n" &&
        std::all_of(words_.begin() + 2, words_.end(), is_real_number)) {
      refuse_feature(scanner_, scanner_.line_number(), trim(scanner_.line()), "several objectives");
    }
    const MpsCard& card = cards_.read(section, words_);
    has_cards_ = true;
    if (section == MpsSection::rows) model_.add_row(card);
    if (section == MpsSection::columns) model_.add_coefficients(card, is_among_integers_);
    if (section == MpsSection::right_sides) model_.add_right_sides(card);
    if (section == MpsSection::ranges) model_.add_ranges(card);
    if (section == MpsSection::bounds) model_.add_bound(card);
  }

  bool read_marker() {
    if (words_.size() < 2) return false;
    const std::string_view tag = words_[words_.size() - 2];
    if (tag.front() != '\'' || to_lower(tag) != "'marker'") return false;
    const std::string kind = to_lower(words_.back());
    if (kind == "'sosorg'") {
      refuse_feature(scanner_, scanner_.line_number(), "SOSORG", "a special ordered set (SOS)");
    }
    if (kind != "'intorg'" && kind != "'intend'") {
      scanner_.reject(words_.back(), "is not a marker: those are 'INTORG' and 'INTEND'");
    }
    is_among_integers_ = kind == "'intorg'";
    return true;
  }

  // All but GLPK write minus the constant.
  void settle_constant() {
    double& constant = builder_.program().constant;
    if (constant == 0 || (glpk_line_ == 0 && builder_.options().constant.empty())) return;
    if (!builder_.chooses_first(kConstant, "GLPK's header", glpk_line_)) constant = -constant;
  }

  void settle_sense() {
    LinearProgram& program = builder_.program();
    program.sense = sense_.value_or(lp::Sense::minimize);
    if (maximize_comment_line_ == 0 || sense_ || builder_.options().sense) return;
    if (std::ranges::all_of(program.costs, [](double cost) { return cost == 0; })) return;
    scanner_.fail_at(
        maximize_comment_line_,
        "the comment '*SENSE:Maximize' does not settle the sense: give --maximize if PuLP 3 or "
        "older wrote it, or --minimize for PuLP 4, which negates the costs and so the optimum");
  }

  TextScanner& scanner_;
  ModelBuilder& builder_;
  MpsModel model_{scanner_, builder_};
  MpsCards cards_{scanner_, model_.names()};
  WordSplitter sheet_{scanner_};
  std::string plain_line_;
  Fields words_;
  Fields upcoming_words_;
  Index upcoming_line_ = 0;
  Header header_{.keyword = {}, .section = MpsSection::none};
  std::string header_word_;
  Index header_line_ = 0;
  std::optional<lp::Sense> sense_;
  Index maximize_comment_line_ = 0;
  Index glpk_line_ = 0;
  bool is_among_integers_ = false;
  bool has_rows_ = false;
  bool has_cards_ = false;
  bool is_sheet_ = false;
};

}  // namespace

void read_mps(TextScanner& scanner, ModelBuilder& model) {
  MpsReader(scanner, model).read();
}

}  // namespace pivotry::io
