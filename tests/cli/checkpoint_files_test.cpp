// Whose a checkpoint is, when jobs meet at one name: in the library and in the command.
#include <csignal>
#include <filesystem>
#include <tuple>

#include "cli/sieve_files.hpp"
#include "cli/workspace.hpp"
#include "gf2/matrices.hpp"
#include "pivotry/error.hpp"
#include "pivotry/io/checkpoint.hpp"
#include "support/expect_error.hpp"

namespace pivotry::test {
namespace {

namespace fs = std::filesystem;

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kPair = "%%MatrixMarket matrix coordinate pattern general\n1 2 2\n1 1\n1 2\n";

class CheckpointFiles : public CommandTest {
 protected:
  CheckpointFiles() { write("a.mtx", kPair); }

  void stop_halfway(io::Checkpoints& job, std::uint64_t seed = 0) {
    const auto halfway = [](double fraction) { return fraction < 0.5; };
    EXPECT_THROW(
        std::ignore = job.nullspace(context, a.pattern(), {.seed = seed, .progress = halfway}),
        Cancelled);
  }

  // No lock file can be opened then, as on a file system that has no locks.
  void prevent_locks() const { fs::create_directory(path(".run.ckpt.lock")); }

  // The command, once it holds the lock and waits for its matrix. A write of more than a pipe holds
  // ends only when the reader has begun.
  struct Waiting {
    explicit Waiting(Launch launch) : process(reading(std::move(launch), matrix.reader)) {
      matrix.reader.close();
      send("%%MatrixMarket matrix coordinate pattern general\n" + std::string(1 << 20, '\n'));
    }
    static Launch reading(Launch launch, const io::Descriptor& input) {
      launch.input = input.number();
      return launch;
    }
    void send(const std::string& text) const {
      EXPECT_EQ(::write(matrix.writer.number(), text.data(), text.size()), std::ssize(text));
    }

    Channel matrix = make_pipe();
    Process process;
  };

  const Words from_pipe = {"nullspace", "-", "-o", "first.dep", "--checkpoint", "run.ckpt"};
  const Words second = {"nullspace", "a.mtx", "-o", "x.dep", "--checkpoint", "run.ckpt"};
  const BitMatrix a = sieve_matrix(6000, 20, 1);
  Context context{Device::cpu()};
};

TEST_F(CheckpointFiles, ACancelledRunGoesOnInTheNextCall) {
  io::Checkpoints job({.path = path("c")});
  stop_halfway(job);
  double least = 1;
  const auto watch = [&](double fraction) {
    least = std::min(least, fraction);
    return true;
  };
  EXPECT_EQ(job.nullspace(context, a.pattern(), {.progress = watch}).vectors,
            gf2::nullspace(context, a.pattern()).vectors);
  EXPECT_GE(least, 0.5);
}

TEST_F(CheckpointFiles, ASecondJobIsRefusedUnderAnyNameBeforeTheFirstHasSaved) {
  fs::create_symlink("run.ckpt", path("link"));
  {
    const io::Checkpoints first({.path = path("run.ckpt")});
    expect_error(second, 2, {"run.ckpt is in use by another job"});
    test::expect_error<UsageError>("link is in use",
                                   [&] { return io::Checkpoints({.path = path("link")}); });
  }
  EXPECT_EQ(run(second).exit_code, 0);
  EXPECT_EQ(files(), (Words{"a.mtx", "link", "x.dep"}));
}

TEST_F(CheckpointFiles, TheLockOfAKilledJobBlocksNobody) {
  const Waiting first(launch(from_pipe));
  expect_error(second, 2, {"in use by another job"});
  first.process.send(SIGKILL);
  EXPECT_EQ(run(second).exit_code, 0);
  EXPECT_EQ(files(), (Words{"a.mtx", "x.dep"}));
}

TEST_F(CheckpointFiles, AHangUpWhileTheMatrixIsReadLeavesNothing) {
  Waiting job(launch(from_pipe));
  job.process.send(SIGHUP);
  const Outcome outcome = job.process.wait();
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.errors, HasSubstr("cancelled"));
  EXPECT_EQ(files(), Words{"a.mtx"});
}

TEST_F(CheckpointFiles, UnderNohupAHangUpIsIgnored) {
  Launch immune = launch(from_pipe);
  immune.starter = {"nohup"};
  Waiting job(immune);
  job.process.send(SIGHUP);
  job.send("1 2 2\n1 1\n1 2\n");
  job.matrix.writer.close();
  EXPECT_EQ(job.process.wait().exit_code, 0);
  EXPECT_EQ(files(), (Words{"a.mtx", "first.dep"}));
}

TEST_F(CheckpointFiles, WithoutLocksAJobThatEndsLeavesAnothersFile) {
  prevent_locks();
  io::Checkpoints quick({.path = path("run.ckpt")});
  io::Checkpoints slow({.path = path("run.ckpt")});
  stop_halfway(slow);
  const std::string saved = read("run.ckpt");
  ASSERT_EQ(quick.nullspace(context, from_rows({{0, 1}}, 2).pattern()).status, Status::ok);
  EXPECT_THAT(quick.remove(), IsEmpty());
  EXPECT_TRUE(!saved.empty() && read("run.ckpt") == saved);
}

TEST_F(CheckpointFiles, WithoutLocksEachJobKeepsItsOwnWork) {
  prevent_locks();
  io::Checkpoints first({.path = path("run.ckpt")});
  io::Checkpoints other({.path = path("run.ckpt")});
  stop_halfway(first);
  const std::string saved = read("run.ckpt");
  std::vector<Warning> warnings;
  context.on_warning([&](const Warning& warning) { warnings.push_back(warning); });
  stop_halfway(other, 1);
  EXPECT_THAT(warnings, ElementsAre(Field(&Warning::message, HasSubstr("run.2.ckpt from now on"))));
  EXPECT_THAT(other.advice(), HasSubstr("run.2.ckpt"));

  EXPECT_EQ(other.nullspace(context, a.pattern(), {.seed = 1}).status, Status::ok);
  EXPECT_TRUE(other.resumes());
  EXPECT_THAT(other.remove(), IsEmpty());
  EXPECT_TRUE(read("run.ckpt") == saved);
  EXPECT_EQ(files(), (Words{".run.ckpt.lock", "a.mtx", "run.ckpt"}));
}

TEST_F(CheckpointFiles, OnlyTheFileOfASearchThatEndedIsRemoved) {
  for (const std::string name : {"run.ckpt", "run.ckpt.xz"}) {
    {
      io::Checkpoints stopped({.path = path(name)});
      stop_halfway(stopped);
      EXPECT_THAT(stopped.remove(), IsEmpty());
    }
    io::Checkpoints job({.path = path(name)});
    EXPECT_THROW(std::ignore = job.nullspace(context, a.pattern(), {.seed = 1}), InputError);
    EXPECT_THAT(job.remove(), IsEmpty());
    expect_error({"nullspace", "a.mtx", "-o", name}, 2, {"would replace a checkpoint"});

    EXPECT_EQ(job.nullspace(context, a.pattern(), {.save_seconds = 0}).status, Status::ok);
    EXPECT_TRUE(job.resumes());
    EXPECT_THAT(job.remove(), IsEmpty());
  }
  EXPECT_EQ(files(), Words{"a.mtx"});
}

}  // namespace
}  // namespace pivotry::test
