// What the tests of shortest paths share.
#pragma once

#include <cstring>
#include <ostream>

#include "core/buffer.hpp"
#include "paths/floyd/floyd_warshall.hpp"
#include "paths/oracle.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry {

inline std::ostream& operator<<(std::ostream& stream, Status status) {
  return stream << to_string(status);
}

namespace test {

inline constexpr auto kRecords = {paths::Record::nothing, paths::Record::predecessors,
                                  paths::Record::via};

/// A copy of a Square in the given layout.
template <class T>
struct LaidOut {
  LaidOut(const Square<T>& square, Layout layout)
      : entries(square.entries.size()), view(entries.data(), square.n, square.n, layout) {
    for (Index i = 0; i < square.n; ++i) {
      for (Index j = 0; j < square.n; ++j) view(i, j) = square(i, j);
    }
  }

  std::vector<T> entries;
  MatrixView<T> view;
};

/// Entries in the memory that a context computes in.
template <class T>
class Resident {
 public:
  Resident(Context& context, const std::vector<T>& entries) : backend_(core::Backend::of(context)) {
    backend_.run([&] { buffer_ = {backend_, entries}; });
  }

  [[nodiscard]] T* data() const { return buffer_.data(); }
  [[nodiscard]] MatrixView<T> view(Index n, Index stride = 0) const {
    return {data(), n, n, Layout::row_major, backend_.memory(), stride};
  }
  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> entries;
    backend_.run([&] { entries = buffer_.to_host(); });
    return entries;
  }

 private:
  core::Backend& backend_;
  core::Buffer<T> buffer_;
};

template <class T>
testing::AssertionResult same_bits(MatrixView<const T> actual, const Square<T>& expected) {
  for (Index i = 0; i < expected.n; ++i) {
    for (Index j = 0; j < expected.n; ++j) {
      const T wanted = expected(i, j);
      // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): −0 must differ from 0.
      if (std::memcmp(&actual(i, j), &wanted, sizeof(T)) == 0) continue;
      return testing::AssertionFailure()
             << "entry (" << i << ", " << j << ") is " << actual(i, j) << ", not " << wanted;
    }
  }
  return testing::AssertionSuccess();
}

struct Variant {
  paths::Tuning tuning = {};
  Layout distances = Layout::row_major;
  Layout vertices = Layout::row_major;
};

/// Runs floyd_warshall with each kind of record, and expects `expected`'s bits.
template <class T>
void expect_answer(Context& context, const Square<T>& weights, const Answer<T>& expected,
                   const Variant& variant = {}) {
  for (const paths::Record record : kRecords) {
    SCOPED_TRACE(testing::Message()
                 << (std::is_integral_v<T> ? "i" : "f") << 8 * sizeof(T) << ", n = " << weights.n
                 << ", record " << static_cast<int>(record) << ", width "
                 << variant.tuning.round_width << ", narrow " << variant.tuning.narrow << ", skip "
                 << variant.tuning.skip);
    const LaidOut<T> distances(weights, variant.distances);
    const LaidOut<Vertex> vertices(Square<Vertex>(weights.n, 12345), variant.vertices);
    paths::Recording recording;
    if (record != paths::Record::nothing) recording = {record, vertices.view};
    const PathResult result =
        paths::floyd_warshall(context, distances.view, recording, {}, variant.tuning);
    EXPECT_EQ(result.status, Status::ok);
    EXPECT_TRUE(result.check.passed);
    EXPECT_TRUE(same_bits(distances.view, expected.distances));
    if (record == paths::Record::nothing) continue;
    EXPECT_TRUE(same_bits(vertices.view,
                          record == paths::Record::via ? expected.via : expected.predecessors));
  }
}

/// The same against the plain loop, both with narrowing and skipping and without.
template <class T>
void expect_plain_loop(Context& context, const Square<T>& weights, Variant variant = {}) {
  const Answer<T> expected = plain_loop(weights);
  for (const bool shortcuts : {true, false}) {
    variant.tuning.narrow = variant.tuning.skip = shortcuts;
    expect_answer(context, weights, expected, variant);
  }
}

}  // namespace test
}  // namespace pivotry
