// Every command meets each fault at every point from its first file on. It must say what happened,
// and leave each output file either as it was or whole.
#include <fmt/format.h>

#include <map>
#include <tuple>

#include "cli/workspace.hpp"
#include "faults/fault.hpp"

namespace pivotry::test {
namespace {

using testing::HasSubstr;

struct Call {
  std::string name;
  Words arguments;
  Words outputs;
};

const std::vector<Call>& all_calls() {
  static const std::vector<Call> calls = {
      {"inv", {"inv", "a.mtx", "-o", "x.csv.gz"}, {"x.csv.gz"}},
      {"solve", {"solve", "a.mtx", "a.mtx", "-o", "x.mtx"}, {"x.mtx"}},
      {"det", {"det", "batch.npy", "-o", "x.npy"}, {"x.npy"}},
      {"paths",
       {"paths", "graph.csv", "-o", "x.csv", "--predecessors", "p.npy"},
       {"x.csv", "p.npy"}},
      {"multiply", {"multiply", "a.mtx", "a.mtx", "-o", "x.npy"}, {"x.npy"}},
      {"nullspace", {"nullspace", "bits.mtx", "-o", "x.dep"}, {"x.dep"}},
      {"nullspace_all", {"nullspace", "--all", "bits.mtx", "-o", "x.dep"}, {"x.dep"}},
      {"lp", {"lp", "model.lp", "-o", "x.csv"}, {"x.csv"}},
      {"lp_json",
       {"lp", "model.lp", "--warm-start", "start.json", "-o", "x.json", "--json"},
       {"x.json"}}};
  return calls;
}

std::string cause_of(Fault fault) {
  if (fault == Fault::host_memory) return "not enough memory";
  return fault == Fault::full_disk ? "No space left on device" : "cancelled";
}

class CommandFiles : public testing::Test, public Workspace {
 protected:
  CommandFiles() : Workspace({"--device", "cpu", "--threads", "1"}) {
    const std::string header = "%%MatrixMarket matrix coordinate ";
    write("a.mtx", header + "real general\n2 2 3\n1 1 2\n2 1 1\n2 2 4\n");
    write("bits.mtx", header + "pattern general\n1 2 2\n1 1\n1 2\n");
    write("graph.csv", "from,to,cost\nAlder,Birch,1\nBirch,Cedar,2\n");
    write("model.lp", "max\n x + 2 y\nst\n x + y <= 4\n x - y >= -2\nend\n");
    write("start.json", R"({"version": 1, "basis": {"columns": {"x": "at_lower"}, "rows": {}}})");
    write("batch.npy", io::format_npy_header({"f8", false, Layout::row_major, {2, 1, 1}}) +
                           std::string(16, '@'));
  }
};

class CommandFaults : public CommandFiles,
                      public testing::WithParamInterface<std::tuple<Fault, std::size_t>> {
 protected:
  static Fault fault() { return std::get<Fault>(GetParam()); }
  static const Call& call() { return all_calls()[std::get<std::size_t>(GetParam())]; }

  [[nodiscard]] Outcome run_with_fault(Index spared) const {
    for (const std::string& output : call().outputs) write(output, "old");
    Launch faulty = launch(call().arguments);
    faulty.program = "pivotry_with_faults";
    faulty.environment = {fmt::format("{}={}", kFaultVariable, to_string(fault())),
                          fmt::format("{}={}", kSparedVariable, spared)};
    return Process(faulty).wait();
  }
};

TEST_P(CommandFaults, EndInAClearErrorAndLoseNothing) {
  ASSERT_EQ(run(call().arguments).exit_code, 0);
  const Words all_files = files();
  std::map<std::string, std::string> whole;
  for (const std::string& output : call().outputs) whole[output] = read(output);

  Index errors = 0;
  for (Index point = 0; !HasFailure(); ++point) {
    SCOPED_TRACE(point);
    const Outcome outcome = run_with_fault(point);
    EXPECT_EQ(files(), all_files);
    for (const auto& [output, content] : whole) {
      // Once a file is in place, the summary or a second file can still fail.
      const bool is_old = outcome.exit_code != 0 && read(output) == "old";
      // An interrupted linear program writes its basis.
      const bool is_basis = fault() == Fault::interrupt && outcome.exit_code != 0 &&
                            read(output).find(R"("status": "limit")") != std::string::npos;
      EXPECT_TRUE(is_old || is_basis || read(output) == content) << output;
    }
    if (outcome.exit_code != 0) {
      EXPECT_EQ(outcome.exit_code, 3);
      EXPECT_THAT(outcome.errors, HasSubstr("pivotry: error: "));
      EXPECT_THAT(outcome.errors, HasSubstr(cause_of(fault())));
      ++errors;
    }
    if (outcome.errors.find(kStrikeNotice) == std::string::npos) break;
  }
  EXPECT_GT(errors, 0);
  RecordProperty("errors", static_cast<int>(errors));
}

using ClosedPipe = CommandFiles;

TEST_F(ClosedPipe, IsAnErrorForEveryCommand) {
  for (const Call& call : all_calls()) {
    const io::Descriptor writer = make_pipe().writer;
    Launch piped = launch(call.arguments);
    piped.output = writer.number();
    const Outcome outcome = Process(piped).wait();
    EXPECT_EQ(outcome.exit_code, 3) << call.name;
    EXPECT_THAT(outcome.errors, HasSubstr("cannot write standard output: Broken pipe"));
  }
}

INSTANTIATE_TEST_SUITE_P(In, CommandFaults,
                         testing::Combine(testing::Values(Fault::host_memory, Fault::full_disk,
                                                          Fault::interrupt),
                                          testing::Range<std::size_t>(0, all_calls().size())),
                         [](const auto& test) {
                           return fmt::format("{}_{}", all_calls()[std::get<1>(test.param)].name,
                                              to_string(std::get<0>(test.param)));
                         });

}  // namespace
}  // namespace pivotry::test
