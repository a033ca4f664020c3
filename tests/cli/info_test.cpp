// What the command says about itself and the machine.
#include "cli/workspace.hpp"
#include "config/build.hpp"
#include "pivotry/system.hpp"

namespace pivotry::test {
namespace {

using testing::HasSubstr;

using Info = CommandTest;

TEST_F(Info, Version) {
  EXPECT_EQ(run({"--version"}).output, "pivotry " PIVOTRY_VERSION "\n");
  EXPECT_EQ(run_json({"--version"}).text("/version"), PIVOTRY_VERSION);
}

TEST_F(Info, EveryHelpHasAnExampleAndTheSharedOptions) {
  for (Words call : {Words{},
                     {"inv"},
                     {"solve"},
                     {"det"},
                     {"check"},
                     {"check", "inv"},
                     {"paths"},
                     {"check", "paths"},
                     {"info"}}) {
    std::string name = "pivotry";
    for (const std::string& word : call) name += " " + word;
    call.emplace_back("--help");
    const Outcome outcome = run(call);
    EXPECT_EQ(outcome.exit_code, 0);
    for (const std::string& part : Words{name + " [", "Example:\n", "--device", "--threads",
                                         "--memory-limit", "--json", "--quiet"}) {
      EXPECT_THAT(outcome.output, HasSubstr(part));
    }
  }
}

TEST_F(Info, DescribesThisMachine) {
  const SystemInfo system = system_info();
  EXPECT_THAT(run({"info", "--threads", "1"}).output, testing::HasSubstr(" 1 thread,"));
  const ParsedJson json = run_json({"--threads", "3", "info"});
  EXPECT_EQ(json.text("/vector_instructions"), system.vector_instructions);
  EXPECT_EQ(json.text("/blas/name"), system.blas.name);
  EXPECT_EQ(json.text("/blas/kernel"), system.blas.kernel);
  EXPECT_EQ(json.number("/devices/0/threads"), 3);
  EXPECT_EQ(json.has("/devices/1/name"), !system.gpus.empty());
  EXPECT_EQ(json.is_null("/why_no_gpu"), !system.gpus.empty());
  EXPECT_THAT(run({"info"}).output, HasSubstr(system.blas.name));
}

TEST_F(Info, TheLargestOrderIsAboutWhatInvAccepts) {
  const ParsedJson json = run_json({"info", "--memory-limit", "64M", "--dtype", "f64"});
  EXPECT_FALSE(json.has("/devices/0/largest_n/f32"));
  const auto n = static_cast<Index>(json.number("/devices/0/largest_n/f64"));
  write_identity("fits.mtx", n);
  write_identity("larger.mtx", n + n / 5);
  EXPECT_EQ(run({"inv", "fits.mtx", "--memory-limit", "64M", "--device", "cpu"}).errors, "");
  expect_error({"inv", "larger.mtx", "--memory-limit", "64M"}, 3, {"not enough memory"});
}

TEST_F(Info, WarnsOfASlowBlasKernel) {
  Launch slow = launch({"info", "--json"});
  slow.environment = {"OPENBLAS_CORETYPE=Prescott"};
  const Outcome outcome = Process(slow).wait();
  const ParsedJson json(outcome.output);
  if (json.text("/blas/kernel") != "Prescott" ||
      !json.text("/vector_instructions").starts_with("AVX")) {
    GTEST_SKIP() << "needs OpenBLAS with kernels chosen at run time, and AVX2";
  }
  EXPECT_THAT(outcome.errors, HasSubstr("set OPENBLAS_CORETYPE="));
}

}  // namespace
}  // namespace pivotry::test
