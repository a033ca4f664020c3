// What --device auto does.
#include "cli/workspace.hpp"
#include "core/dispatch.hpp"

namespace pivotry::test {
namespace {

using DeviceChoice = CommandTest;

TEST_F(DeviceChoice, ASmallJobNeverLooksForTheDriver) {
  write("a.txt", "2\n");
  const auto looks_for_driver = [&](const Words& call) {
    Launch traced = launch(call);
    traced.environment = {"LD_DEBUG=libs"};
    return Process(traced).wait().errors.find("libcuda.so") != std::string::npos;
  };
  EXPECT_FALSE(looks_for_driver({"inv", "a.txt"}));
  write("m.lp", "min\n x\nst\n c: x >= 1\nend\n");
  EXPECT_FALSE(looks_for_driver({"lp", "m.lp"}));
  EXPECT_EQ(looks_for_driver({"info"}), core::kCudaBuilt);
  EXPECT_EQ(run_json({"inv", "a.txt"}).text("/device"), "cpu");
}

}  // namespace
}  // namespace pivotry::test
