// pivotry paths for chosen sources and targets, and for answers that go to their files in bands.
#include <fmt/format.h>

#include "cli/workspace.hpp"

namespace pivotry::test {
namespace {

using testing::HasSubstr;

class PathTables : public CommandOnTarget {
 protected:
  PathTables() {
    write("g.csv", "from,to,km\nRome,New York,0.1\nNew York,\"Lima, PE\",0.2\n\"Lima, PE\",id,1\n");
    write("g.gr", "p sp 3 2\na 1 2 5\na 2 3 7\n");
  }

  Words sources_in(const std::string& graph, const std::string& text, Words options = {}) {
    write("s.txt", text);
    options.insert(options.begin(), {"paths", graph, "--sources", "s.txt"});
    return run_json(options).texts("/sources");
  }

  void expect_refusal(const std::string& text, const Words& causes) {
    write("s.txt", text);
    expect_error({"paths", "g.csv", "--sources", "s.txt", "-o", "d.csv"}, 2, causes);
  }
};

PIVOTRY_TEST_ON(PathTables, Target::cpu, Target::cuda);

TEST_P(PathTables, HaveTheLabelsOfTheirRowsAndColumns) {
  write("s.txt", "New York\nRome\n");
  write("t.txt", "Lima, PE\nRome\nNew York\n");
  for (const char* method : {"floyd", "dijkstra", "elimination"}) {
    const ParsedJson json =
        run_json({"paths", "g.csv", "--sources", "s.txt", "--targets", "t.txt", "--method", method,
                  "-o", "d.csv", "--predecessors", "p.mtx"});
    EXPECT_EQ(read("d.csv"),
              ",\"Lima, PE\",Rome,\"New York\"\n\"New York\",0.2,inf,0\nRome,0.3,0,0.1\n");
    EXPECT_THAT(read("p.mtx"), HasSubstr("% column 3: New York\n2 3\n1\n1\n-1\n-1\n-1\n0\n"));
    EXPECT_EQ(json.number("/reachable_pairs"), 3);
    EXPECT_EQ(json.number("/distance_sum"), 0.6);
  }
  EXPECT_THAT(run({"paths", "g.csv", "--targets", "s.txt"}).output, HasSubstr("1 of 6 reachable"));
}

TEST_P(PathTables, ListsAreReadAsPeopleSaveThem) {
  if (GetParam() != Target::cpu) GTEST_SKIP() << "does not depend on the device";
  for (const char* text :
       {"Rome\r\nNew York", "\xEF\xBB\xBFsource\nRome\n\n\"New York\"\n",
        "# Depots\nRome, New York\n", ",city\n0,Rome\n1,New York\n",
        "\"x\"\n\"1\" \"Rome\"\n\"2\" \"New York\"\n", "lat;name\n1,5;Rome\n2,5;New York\n;\n",
        "0\nRome\nNew York\n", "\tcity\n0\tRome\n1\tNew York\n",
        "target,source\nid,Rome\nid,New York\n", "Rome,,\nNew York,,\n",
        "Id,Label\n1,Rome\n2,New York\n", "Our depots,\n,\nname,beds\nRome,1\nNew York,2\n"}) {
    EXPECT_EQ(sources_in("g.csv", text), (Words{"Rome", "New York"})) << text;
  }
  for (const char* text :
       {"3 1\n", "depot\n3\n1\n", "id,from,to\n1,3,2\n2,1,2\n", "3.000000000000000000e+00\n1.0\n"})
    EXPECT_EQ(sources_in("g.gr", text), (Words{"3", "1"})) << text;
  EXPECT_EQ(sources_in("g.csv", "id\nRome\n", {"--sources-header"}), Words{"Rome"});
  EXPECT_EQ(sources_in("g.csv", "id\nRome\n", {"--sources-no-header"}), (Words{"id", "Rome"}));

  expect_refusal("Rme\nRome\n", {"s.txt:1:", "no vertex 'Rme'", "--sources-header"});
  expect_refusal("Rome\nNew Yrok\n", {"s.txt:2:", "no vertex 'New Yrok'"});
  expect_refusal("id\nRome\n", {"a vertex or a header"});
  expect_refusal("Rome,1\nNew York,2\n", {"one label on each line"});
  expect_refusal("id,depot\nRome,Rome\n", {"both 'id' and 'depot'"});
  write("tags.csv", "from,to\n#cats,#dogs\n");
  write("s.txt", "# Tags\n#cats\n#dgos\n");
  expect_error({"paths", "tags.csv", "--comment", "none", "--sources", "s.txt"}, 2, {"'#dgos'"});
  expect_refusal("# None\n", {"lists no vertex"});
  expect_error({"paths", "g.csv", "--sources", "s.txt", "-o", "s.txt"}, 2, {"would replace"});
}

TEST_P(PathTables, AnAnswerBeyondTheMemoryLimitIsWrittenInBands) {
  constexpr int kOrder = 700;
  std::string ring = fmt::format("p sp {0} {0}\n", kOrder);
  for (int from = 1; from <= kOrder; ++from)
    ring += fmt::format("a {} {} {}.5\n", from, from % kOrder + 1, from % 7);
  write("ring.gr", ring);
  const ParsedJson whole = run_json({"paths", "ring.gr", "-o", "d.npy", "--predecessors", "p.csv"});
  const ParsedJson banded = run_json({"paths", "ring.gr", "-o", "e.npy", "--predecessors", "q.csv",
                                      "--memory-limit", "1500K", "--threads", "2"});
  EXPECT_EQ(sha256("e.npy"), sha256("d.npy"));
  EXPECT_EQ(sha256("q.csv"), sha256("p.csv"));
  EXPECT_EQ(banded.number("/distance_sum"), whole.number("/distance_sum"));
  EXPECT_EQ(banded.number("/reachable_pairs"), kOrder * (kOrder - 1));
}

}  // namespace
}  // namespace pivotry::test
