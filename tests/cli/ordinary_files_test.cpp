// The shared files as people's programs save them, against the outcomes that expected.csv states.
#include <cmath>
#include <sstream>

#include "cli/workspace.hpp"
#include "io/text/table.hpp"

namespace pivotry::test {
namespace {

Words split(const std::string& text, char separator) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
  return words;
}

class OrdinaryFiles : public CommandTest {
 protected:
  // `fact` is such as "distance=2" or "x=1;2;10".
  void expect_fact(const ParsedJson& json, const std::string& fact) const {
    const Words sides = split(fact, '=');
    if (sides[0] == "x") {
      Rows x;
      for (const std::string& entry : split(sides[1], ';')) x.push_back({std::stod(entry)});
      expect_matrix("x.csv", x);
      return;
    }
    const double found = sides[0] == "det"
                             ? json.number("/phase/0") * std::exp(json.number("/log_abs_det"))
                             : json.number("/" + sides[0]);
    EXPECT_NEAR(found, std::stod(sides[1]), 1e-12) << sides[0];
  }

  void expect_outcome(Words call, const std::string& right, const std::string& may_refuse) const {
    for (std::string& word : call) {
      if (const auto file = data_path("ordinary/" + word); exists(file)) word = absolute(file);
    }
    if (call[0] == "solve") call.insert(call.end(), {"-o", "x.csv"});
    call.emplace_back("--json");
    const Outcome outcome = run(call);
    const ParsedJson json(outcome.output);
    if (right.empty() || (outcome.exit_code >= 2 && !may_refuse.empty())) {
      ASSERT_GE(outcome.exit_code, 2);
      EXPECT_THAT(json.text("/message"), testing::HasSubstr(may_refuse));
      return;
    }
    ASSERT_EQ(outcome.exit_code, 0) << outcome.errors;
    EXPECT_EQ(outcome.errors.find("warning"), std::string::npos) << outcome.errors;
    for (const std::string& fact : split(right, ' ')) expect_fact(json, fact);
  }
};

TEST_F(OrdinaryFiles, AreReadRightlyOrRefusedByTheirCause) {
  PIVOTRY_SKIP_WITHOUT_DATA("ordinary/expected.csv");
  io::InputStream stream(data_path("ordinary/expected.csv"));
  io::TextScanner scanner(stream);
  io::RowReader rows(scanner, ',', 0);
  ASSERT_TRUE(rows.next());
  int calls = 0;
  for (; rows.next(); ++calls) {
    Words cells(3);
    std::ranges::transform(rows.cells, cells.begin(), io::text_of_cell);
    SCOPED_TRACE(cells[0]);
    expect_outcome(split(cells[0], ' '), cells[1], cells[2]);
  }
  EXPECT_GE(calls, 42);
}

}  // namespace
}  // namespace pivotry::test
