// Seeded graphs and matrices, saved with random headers, extra columns, comments and labels. Each
// is read rightly or refused with an option to give, and with the options it is read rightly.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <random>

#include "graphs.hpp"
#include "io/text/text.hpp"

namespace pivotry::test {
namespace {

using Cells = std::vector<std::string>;
using Edges = std::map<std::pair<std::string, std::string>, double>;

Edges edges_by_label(const Graph& graph) {
  Edges edges;
  for (const auto& [from, to, weight] : edges_of<double>(graph)) {
    double& least = edges.try_emplace({graph.labels[from], graph.labels[to]}, weight).first->second;
    least = std::min(least, weight);
  }
  return edges;
}

class RandomTables : public GraphTest {
 protected:
  static constexpr int kCases = 2000;

  int below(int bound) { return static_cast<int>(random_() % bound); }
  bool one_in(int count) { return below(count) == 0; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  void choose_dialect() {
    delimiter_ = one_of({',', ',', ';', '\t', ' ', '|'});
    decimal_ = (delimiter_ == ';' || delimiter_ == '\t') && one_in(2) ? ',' : '.';
    quotes_words_ = one_in(4);
    source = {};
  }

  void give_dialect(bool has_header) {
    source.delimiter = delimiter_;
    source.decimal = decimal_;
    source.has_header = has_header;
  }

  Cells random_labels(int count, bool may_be_ids) {
    Cells labels = {"Ash", "Elm", "Oak", "Yew", "Fir", "Box", "Bay", "Fig"};
    if (one_in(2))
      labels = {"New York", "Gate 2", "a, b", "say \"x\"", "#tag", "東京", "up\ndown", "x;y"};
    if (may_be_ids && one_in(2)) labels = {"0", "1", "2", "3", "7", "12", "40", "1999"};
    std::ranges::shuffle(labels, random_);
    labels.resize(count);
    return labels;
  }

  // Eighths have up to three places, as thousands do.
  double random_number(bool is_whole) { return is_whole ? 1 + below(40) : (1 + below(99)) / 8.0; }

  double random_weight(bool is_whole) {
    return one_in(6) ? kNoPath<double> : random_number(is_whole);
  }

  Cells matrix_labels(int count, bool is_labelled) {
    return is_labelled ? random_labels(count, /*may_be_ids=*/true)
                       : Cells{"0", "1", "2", "3", "4", "5", "6", "7"};
  }

  // It may put the headings in another order.
  Cells header_of(Cells& headings) {
    if (one_in(3)) std::ranges::rotate(headings, headings.begin() + 1);
    Cells header = {word("")};
    for (const std::string& heading : headings) header.push_back(word(heading));
    return header;
  }

  [[nodiscard]] std::string number(double value) const {
    std::string text = fmt::format("{}", value);
    std::ranges::replace(text, '.', decimal_);
    return text;
  }

  [[nodiscard]] std::string word(const std::string& text) const {
    const bool must_quote =
        text.find_first_of({delimiter_, '"', '\n', '#'}) != std::string::npos ||
        (delimiter_ == ' ' && (text.empty() || text.find_first_of(",;") < text.size()));
    if (!must_quote && (!quotes_words_ || io::value_of_digits(text) >= 0)) return text;
    std::string cell = "\"";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
  }

  std::string text_of(const std::vector<Cells>& rows) {
    const std::string padding(delimiter_ == ' ' ? 0 : rows[0].size() - 1, delimiter_);
    std::string text;
    if (one_in(4))
      text += one_of({"Results", "Results of the survey of the roads of the northern land"}) +
              (one_in(2) ? padding : "") + "\n";
    const bool has_comments = one_in(3);
    for (const Cells& row : rows) {
      if (has_comments && one_in(3)) {
        text += one_of({"# source - target\n", "# 1 2 3\n", "% a,b,c\n", "# it's \"open\n", "\n",
                        "# one way\n"});
      }
      if (has_comments && one_in(9)) text += padding + "\n";
      text += fmt::format("{}\n", fmt::join(row, std::string(1, delimiter_)));
    }
    return text;
  }

  // Returns whether the file needed no option.
  template <class Expected, class Read, class GiveOptions>
  bool expect_right_or_refused(const std::string& text, const Expected& expected,
                               const Read& read_it, const GiveOptions& give_options) {
    SCOPED_TRACE(text);
    bool is_read = true;
    try {
      EXPECT_EQ(read_it(), expected);
    } catch (const InputError& error) {
      EXPECT_TRUE(contains(error.what(), " --"));
      is_read = false;
    }
    give_options();
    Expected aided;
    EXPECT_NO_THROW(aided = read_it());
    EXPECT_EQ(aided, expected);
    return is_read;
  }

  // 'f', 't' and 'w' are the ends and the weight. The others are an index, an id, a note and a
  // year.
  std::string random_columns(bool has_header, bool has_usual_names) {
    std::string kinds = one_in(4) ? "ft" : "ftw";
    // Nothing could show that the third of three columns is no weight.
    if (kinds.size() == 2 && !has_header) return kinds;
    if (one_in(4)) kinds.insert(0, "d");
    if (one_in(4)) kinds += 'n';
    if (one_in(5)) kinds += 'y';
    if (has_header && has_usual_names && one_in(2)) std::ranges::shuffle(kinds, random_);
    if (has_header && one_in(4)) kinds.insert(0, "i");
    return kinds;
  }

  Cells random_header(const std::string& kinds, bool has_usual_names) {
    using Pair = std::pair<const char*, const char*>;
    const Pair ends = has_usual_names ? one_of<Pair>({{"source", "target"},
                                                      {"From", "To"},
                                                      {"from_city", "to_city"},
                                                      {"SRC_ID", "DST_ID"},
                                                      {"cityFrom", "cityTo"},
                                                      {"u", "v"}})
                                      : one_of<Pair>({{"person", "friend"}, {"von", "nach"}});
    const std::map<char, std::string> names = {
        {'f', ends.first},
        {'t', ends.second},
        {'w', one_of({"weight", "Cost", "length_km", "strecke"})},
        {'i', ""},
        {'d', one_of({"id", "edge_id"})},
        {'n', "note"},
        {'y', "year"}};
    Cells header;
    for (const char kind : kinds) header.push_back(word(names.at(kind)));
    return header;
  }

 private:
  std::mt19937 random_{17};
  char delimiter_ = ',';
  char decimal_ = '.';
  bool quotes_words_ = false;
};

TEST_F(RandomTables, EdgeLists) {
  int unaided = 0;
  for (int round = 0; round < kCases && !HasFailure(); ++round) {
    choose_dialect();
    const bool has_header = !one_in(3);
    const bool has_usual_names = !one_in(4);
    const std::string kinds = random_columns(has_header, has_usual_names);
    const std::size_t weight_at = kinds.find('w');
    const Cells labels = random_labels(2 + below(7), /*may_be_ids=*/true);
    const auto label = [&] { return labels[below(static_cast<int>(labels.size()))]; };
    const bool is_whole = one_in(2);
    std::vector<Cells> rows;
    if (has_header) rows.push_back(random_header(kinds, has_usual_names));
    Edges expected;
    for (int edge = 0, edges = 2 + below(one_in(9) ? 90 : 9); edge < edges; ++edge) {
      const std::pair ends = {label(), label()};
      const double weight = weight_at < kinds.size() ? random_number(is_whole) : 1;
      double& least = expected.try_emplace(ends, weight).first->second;
      least = std::min(least, weight);
      const std::map<char, std::string> cells = {
          {'f', word(ends.first)},
          {'t', word(ends.second)},
          {'w', number(weight)},
          {'i', number(edge)},
          {'d', number(edge + 1)},
          {'y', number(1990 + below(30))},
          {'n', word(one_of({"dry", "shut, in May", "toll\nA, B, 1"}))}};
      rows.emplace_back();
      for (const char kind : kinds) rows.back().push_back(cells.at(kind));
    }
    const std::string text = text_of(rows);
    io::GraphOptions options;
    unaided += static_cast<int>(expect_right_or_refused(
        text, expected, [&] { return edges_by_label(read_graph(text, options)); },
        [&] {
          give_dialect(has_header);
          options.columns = {std::to_string(kinds.find('f') + 1),
                             std::to_string(kinds.find('t') + 1)};
          if (weight_at < kinds.size()) options.columns.push_back(std::to_string(weight_at + 1));
        }));
  }
  EXPECT_GT(unaided, kCases / 2);
}

TEST_F(RandomTables, MatricesOfWeights) {
  int unaided = 0;
  for (int round = 0; round < kCases && !HasFailure(); ++round) {
    choose_dialect();
    const int n = 2 + below(7);
    const bool is_labelled = !one_in(3);
    const Cells labels = matrix_labels(n, is_labelled);
    const bool is_whole = one_in(2);
    Cells headings(labels.begin(), labels.begin() + n);
    std::vector<Cells> rows;
    if (is_labelled) rows.push_back(header_of(headings));
    Edges expected;
    for (int row = 0; row < n; ++row) {
      rows.push_back(is_labelled ? Cells{word(labels[row])} : Cells{});
      for (const std::string& to : headings) {
        const double weight = to == labels[row] ? 0 : random_weight(is_whole);
        if (weight != kNoPath<double>) expected[{labels[row], to}] = weight;
        rows.back().push_back(number(weight));
      }
    }
    const std::string text = text_of(rows);
    unaided += static_cast<int>(expect_right_or_refused(
        text, expected, [&] { return edges_by_label(read_graph(text)); },
        [&] {
          give_dialect(is_labelled);
          source.format = "matrix";
        }));
  }
  EXPECT_GT(unaided, kCases * 3 / 4);
}

TEST_F(RandomTables, Matrices) {
  int unaided = 0;
  for (int round = 0; round < kCases && !HasFailure(); ++round) {
    choose_dialect();
    const int height = 2 + below(7);
    const int width = 2 + below(7);
    const bool has_header = one_in(2);
    const bool has_labels = one_in(2);
    const std::string corner = one_of({"", "name"});
    const Cells labels = random_labels(height, /*may_be_ids=*/has_header && corner.empty());
    const bool is_whole = one_in(2);
    std::vector<Cells> rows;
    if (has_header) {
      rows.push_back(has_labels ? Cells{word(corner)} : Cells{});
      const bool is_numbered = has_labels && corner.empty() && one_in(2);
      for (int at = 0; at < width; ++at)
        rows[0].push_back(is_numbered ? number(at) : word(fmt::format("x {}", at)));
    }
    Rows expected(height);
    for (int row = 0; row < height; ++row) {
      rows.push_back(has_labels ? Cells{word(labels[row])} : Cells{});
      for (int at = 0; at < width; ++at) {
        expected[row].emplace_back(random_number(is_whole) * one_of({1, 1, -1, 0}));
        rows.back().push_back(number(expected[row].back().real()));
      }
    }
    const std::string text = text_of(rows);
    unaided += static_cast<int>(expect_right_or_refused(
        text, expected, [&] { return rows_of(read(text)); }, [&] { give_dialect(has_header); }));
  }
  EXPECT_GT(unaided, kCases * 9 / 10);
}

}  // namespace
}  // namespace pivotry::test
