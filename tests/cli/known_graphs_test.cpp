// The shared test graphs, against the answers that their READMEs and expected.csv state.
#include <algorithm>
#include <fstream>
#include <sstream>

#include "cli/workspace.hpp"

namespace pivotry::test {
namespace {

using testing::AnyOf;

std::string graph_path(const std::string& name) {
  return std::filesystem::absolute(data_path("graphs/" + name));
}

// The cells of the line of expected.csv that starts with `name`.
Words expected_row(const std::string& name) {
  std::ifstream file(graph_path("expected.csv"));
  Words cells;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(name + ",")) continue;
    std::istringstream row(line);
    for (std::string cell; std::getline(row, cell, ',');) cells.push_back(cell);
  }
  return cells;
}

class KnownGraphs : public CommandOnTarget {
 protected:
  void SetUp() override {
    PIVOTRY_SKIP_WITHOUT_DATA("graphs/cases");
    CommandOnTarget::SetUp();
  }

  // Runs `call` with each method, and gives `judge` each report.
  template <class Judge>
  void with_each_method(Words call, const Judge& judge, int exit_code = 0,
                        const std::string& status = "ok") {
    call.insert(call.end(), {"--method", ""});
    for (const std::string method : {"floyd", "dijkstra", "elimination"}) {
      SCOPED_TRACE(method);
      call.back() = method;
      const ParsedJson json = run_json(call, exit_code, status);
      EXPECT_EQ(json.text("/method"), method);
      const bool is_on_gpu = GetParam() == Target::cuda && method != "dijkstra";
      EXPECT_EQ(json.text("/device"), is_on_gpu ? "cuda:0" : "cpu");
      EXPECT_EQ(json.flag("/check/passed"), exit_code == 0);
      judge(json);
    }
  }

  // Decimals are added exactly, so each total is the double nearest to the stated one.
  void expect_stated_totals(const std::string& name) {
    const Words row = expected_row(name);
    ASSERT_EQ(row.size(), 11U);
    with_each_method({"paths", graph_path(name)}, [&](const ParsedJson& json) {
      EXPECT_EQ(json.text("/dtype"), "i32");
      EXPECT_EQ(json.number("/vertices"), std::stod(row[1]));
      EXPECT_EQ(json.number("/reachable_pairs"), std::stod(row[7]));
      EXPECT_EQ(json.number("/distance_sum"), std::stod(row[8]));
      EXPECT_EQ(json.number("/diameter"), std::stod(row[9]));
    });
  }

  void expect_proven(const std::string& path) {
    with_each_method({"paths", path, "-o", "d.npy", "--predecessors", "p.npy"}, [&](const auto&) {
      EXPECT_TRUE(run_json({"check", "paths", path, "d.npy", "p.npy"}).flag("/check/passed"));
    });
  }

  void expect_table(const std::string& name, const std::string& table) {
    with_each_method({"paths", graph_path("cases/" + name), "-o", "d.csv"},
                     [&](const auto&) { EXPECT_EQ(read("d.csv"), table); });
  }

  void expect_route(const std::string& name, const Words& route, double distance) {
    const Words call = {"paths",     graph_path("cases/" + name), "--from", route.front(), "--to",
                        route.back()};
    with_each_method(call, [&](const ParsedJson& json) {
      EXPECT_EQ(json.texts("/path"), route);
      EXPECT_EQ(json.number("/distance"), distance);
    });
  }

  template <class Matcher>
  void expect_cycle(const std::string& name, const Matcher& cycle) {
    const auto judge = [&](const ParsedJson& json) {
      EXPECT_THAT(json.texts("/cycle"), cycle);
      EXPECT_EQ(files(), Words{});
    };
    with_each_method({"paths", graph_path("cases/" + name), "-o", "d.npy"}, judge, 1,
                     "negative_cycle");
  }
};

PIVOTRY_TEST_ON(KnownGraphs, Target::cpu, Target::cuda);

TEST_P(KnownGraphs, Br17) {
  expect_stated_totals("br17.atsp");
}

TEST_P(KnownGraphs, Rbg323HasManyZeroCycles) {
  expect_stated_totals("rbg323.atsp.gz");
  expect_proven(graph_path("rbg323.atsp.gz"));
}

TEST_P(KnownGraphs, UsAir97) {
  expect_stated_totals("USAir97.mtx");
  expect_proven(graph_path("USAir97.mtx"));
}

TEST_P(KnownGraphs, OpenFlights) {
  expect_stated_totals("openflights-km.csv.gz");
}

TEST_P(KnownGraphs, Rome99) {
  expect_stated_totals("rome99.gr");
}

TEST_P(KnownGraphs, CaGrQc) {
  expect_stated_totals("ca-GrQc.txt.gz");
}

TEST_P(KnownGraphs, ZeroIsAnEdge) {
  expect_table("zero-edge.mtx", ",1,2,3\n1,0,0,4\n2,inf,0,4\n3,inf,inf,0\n");
  expect_route("zero-edge.mtx", {"1", "2", "3"}, 4);
}

TEST_P(KnownGraphs, TinyWeights) {
  expect_table("tiny-weight.csv",
               ",a,b,c\na,0,0.0000000001,0.0000000003\nb,inf,0,0.0000000002\nc,inf,inf,0\n");
}

TEST_P(KnownGraphs, ParallelEdgesAndLoops) {
  expect_table("parallel-edges.gr", ",1,2,3\n1,0,3,4\n2,inf,0,1\n3,inf,inf,0\n");
  expect_table("positive-self-loop.gr", ",1,2\n1,0,2\n2,inf,0\n");
}

TEST_P(KnownGraphs, NegativeEdges) {
  expect_table("negative-edge-unreachable.gr",
               ",1,2,3,4\n1,0,6,inf,inf\n2,inf,0,inf,inf\n3,inf,inf,0,-9\n4,inf,inf,inf,0\n");
  expect_table("decimal-zero-cycle.csv", ",a,b,c\na,0,0.3,0.2\nb,-0.3,0,-0.1\nc,-0.2,0.1,0\n");
}

TEST_P(KnownGraphs, BeyondInt32) {
  expect_table("beyond-int32.gr",
               ",1,2,3,4\n1,0,900000001,1800000002,2700000003\n2,inf,0,900000001,1800000002\n"
               "3,inf,inf,0,900000001\n4,inf,inf,inf,0\n");
  for (const std::string method : {"floyd", "dijkstra", "elimination"}) {
    const Words call = {"paths", graph_path("cases/beyond-int32.gr"), "--dtype", "i32", "--method",
                        method};
    EXPECT_THAT(run_json(call, 3, "error").text("/message"),
                testing::HasSubstr("outside the range of i32"))
        << method;
  }
}

TEST_P(KnownGraphs, NegativeCycles) {
  expect_cycle("negative-self-loop.gr", Words{"2", "2"});
  expect_cycle("undirected-negative.mtx", AnyOf(Words{"2", "3", "2"}, Words{"3", "2", "3"}));
  // Every edge of the clique is negative, so any closed walk without a loop will do.
  expect_cycle("negative-clique.gr", testing::Truly([](const Words& cycle) {
                 return cycle.size() > 2 && cycle.front() == cycle.back() &&
                        std::ranges::adjacent_find(cycle) == cycle.end();
               }));
}

TEST_P(KnownGraphs, ZeroCycleAcrossTiles) {
  expect_route("zero-cycle-across-tiles.gr", {"1", "258", "2", "257"}, 6);
  expect_proven(graph_path("cases/zero-cycle-across-tiles.gr"));
  with_each_method({"paths", graph_path("cases/zero-cycle-across-tiles.gr")},
                   [](const ParsedJson& json) {
                     EXPECT_EQ(json.number("/reachable_pairs"), 7);
                     EXPECT_EQ(json.number("/distance_sum"), 5 + 6 + 6 + 1 + 1);
                   });
}

}  // namespace
}  // namespace pivotry::test
