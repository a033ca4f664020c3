// pivotry check paths, on the command's own answers and on others.
#include "cli/workspace.hpp"
#include "pivotry/paths.hpp"

namespace pivotry::test {
namespace {

class CheckPaths : public CommandTest {
 protected:
  CheckPaths() { write("g.txt", "a b 0.1\nb =c 0.2\na =c 5\n"); }

  // The type that the proof was made in.
  std::string proven_in(Words files) const {
    files.insert(files.begin(), {"check", "paths"});
    const ParsedJson json = run_json(files);
    EXPECT_TRUE(json.flag("/check/passed"));
    EXPECT_FALSE(json.flag("/check/sampled"));
    EXPECT_EQ(json.number("/check/sources"), json.number("/vertices"));
    return json.text("/dtype");
  }

  // With the distance from a to =c as given.
  template <class Real>
  void write_distances(Real across) const {
    constexpr Real kNo = kNoPath<Real>;
    write_array<Real>(
        "d.npy", {0, static_cast<Real>(0.1), across, kNo, 0, static_cast<Real>(0.2), kNo, kNo, 0});
  }
};

TEST_F(CheckPaths, ReadsBackEveryOutput) {
  for (const std::string extension : {".npy", ".csv", ".tsv", ".txt", ".mtx", ".csv.gz"}) {
    const std::string d = "d" + extension;
    const std::string p = "p" + extension;
    ASSERT_EQ(run({"paths", "g.txt", "-o", d, "--predecessors", p}).exit_code, 0);
    EXPECT_EQ(proven_in({"g.txt", d, p}), "i32") << extension;
  }
  const Outcome piped =
      run_piped(run({"paths", "g.txt", "-o", "-"}).output, {"check", "paths", "g.txt", "-"});
  EXPECT_THAT(piped.output, testing::HasSubstr("passed (every source, exactly)"));
}

TEST_F(CheckPaths, ReadsBackEveryType) {
  write("wide.txt", "a b 4000000000000000001\nb c 1\n");
  write("real.txt", "a b 1e-30\nb c 0.7\nc d 1e30\n");
  write_array<float>("single.npy", {0, 0.1F, 7, 0.3F, 0, 0.2F, 0.7F, 9, 0});
  const std::vector<Words> cases = {{"wide.txt", "d.csv", "i64"},
                                    {"wide.txt", "d.npy", "f64"},
                                    {"real.txt", "d.mtx", "f64"},
                                    {"single.npy", "d.npy", "f32"},
                                    {"single.npy", "d.csv", "f32"}};
  for (const Words& row : cases) {
    ASSERT_EQ(run({"paths", row[0], "-o", row[1]}).exit_code, 0);
    EXPECT_EQ(proven_in({row[0], row[1]}), row[2]) << row[0] << ' ' << row[1];
  }
}

TEST_F(CheckPaths, ProvesSciPysAnswerExactly) {
  write_distances(0.1 + 0.2);
  write_array<Vertex>("p.npy", {-9999, 0, 1, -9999, -9999, 1, -9999, -9999, -9999});
  EXPECT_EQ(proven_in({"g.txt", "d.npy", "p.npy"}), "i32");
  EXPECT_EQ(proven_in({"g.txt", "d.npy", "p.npy", "--dtype", "f64"}), "f64");
  write_distances(0.1F + 0.2F);
  EXPECT_EQ(proven_in({"g.txt", "d.npy"}), "i32");
}

TEST_F(CheckPaths, ReadsASymmetricAnswer) {
  write("d.mtx", "%%MatrixMarket matrix array real symmetric\n3 3\n0\n.1\n.3\n0\n.2\n0\n");
  EXPECT_EQ(proven_in({"g.txt", "d.mtx", "--undirected"}), "i32");
  expect_error({"check", "paths", "g.txt", "d.mtx"}, 3, {"from 'b' to 'a'"});
}

TEST_F(CheckPaths, NamesTheFirstWrongPair) {
  for (const double wrong : {0.2, 0.4, 0.31, 0.3000001, 5.0, kNoPath<double>}) {
    write_distances(wrong);
    expect_error({"check", "paths", "g.txt", "d.npy"}, 3, {"d.npy", "from 'a' to '=c'"});
  }
  write_distances(0.3);
  for (const Vertex wrong : {0, -1, 2, 77}) {
    write_array<Vertex>("p.npy", {-1, 0, wrong, -1, -1, 1, -1, -1, -1});
    expect_error({"check", "paths", "g.txt", "d.npy", "p.npy"}, 3, {"p.npy", "from 'a' to '=c'"});
  }
}

TEST_F(CheckPaths, SeesAnErrorThatADoubleCouldNot) {
  write("wide.txt", "a b 4000000000000000001\n");
  write("d.txt", "0 4000000000000000002\ninf 0\n");
  expect_error({"check", "paths", "wide.txt", "d.txt"}, 3, {"from 'a' to 'b'"});
}

TEST_F(CheckPaths, RefusesWhatIsNoAnswer) {
  write_array<float>("small.npy", {0});
  expect_error({"check", "paths", "g.txt", "small.npy"}, 2, {"the graph has 3 vertices"});
  write_distances(0.3);
  expect_error({"check", "paths", "g.txt", "d.npy", "d.npy"}, 2, {"is not a whole number"});
  expect_error({"check", "paths", "-", "-"}, 2, {"only one file"});
  expect_error({"check", "paths", "g.txt"}, 2, {"DIST"});
}

}  // namespace
}  // namespace pivotry::test
