// Contexts share nothing, so jobs in several threads give the bits that they give alone.
#include <future>
#include <latch>

#include "faults/jobs.hpp"
#include "support/environment.hpp"

namespace pivotry::test {
namespace {

using Threads = OnTarget;
PIVOTRY_TEST_ON_EVERY_TARGET(Threads);

// Runs every job, from the `first` round to the one before it.
std::vector<Numbers> answers(Target target, std::size_t first) {
  Context context = make_context(target, {.threads = 2});
  std::vector<Numbers> found(all_jobs().size());
  for (std::size_t turn = 0; turn < found.size(); ++turn) {
    const std::size_t at = (first + turn) % found.size();
    const Job& job = all_jobs()[at];
    found[at] = job.input;
    EXPECT_EQ(job.run(context, found[at], {}), job.status) << job.name;
  }
  return found;
}

TEST_P(Threads, RunEveryJobAtOnce) {
  // Two threads run the same jobs together, and the others run different ones beside them. They go
  // before the lone run, so that they also meet whatever is set up on first use.
  const std::vector<std::size_t> firsts = {0, 0, 9, 15};
  std::latch start(std::ssize(firsts));
  std::vector<std::future<std::vector<Numbers>>> threads;
  threads.reserve(firsts.size());
  for (const std::size_t first : firsts) {
    threads.push_back(std::async(std::launch::async, [&start, first] {
      start.arrive_and_wait();
      return answers(GetParam(), first);
    }));
  }
  for (const auto& thread : threads) thread.wait();

  const std::vector<Numbers> alone = answers(GetParam(), 0);
  for (auto& thread : threads) {
    const std::vector<Numbers> found = thread.get();
    for (std::size_t at = 0; at < found.size(); ++at) {
      EXPECT_TRUE(found[at] == alone[at]) << all_jobs()[at].name;
    }
  }
}

}  // namespace
}  // namespace pivotry::test
