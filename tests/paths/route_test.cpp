// A route is read from a row of predecessors, and any row at all gives an answer or an error.
#include <gmock/gmock.h>

#include "paths/fixture.hpp"
#include "pivotry/error.hpp"

namespace pivotry::test {
namespace {

using testing::ElementsAre;

// Row 0 is as given, and no other vertex reaches anything.
Square<Vertex> with_first_row(const std::vector<Vertex>& row) {
  Square<Vertex> predecessors(std::ssize(row), kNoVertex);
  std::ranges::copy(row, predecessors.entries.begin());
  return predecessors;
}

TEST(Route, RunsFromEndToEndInEitherLayout) {
  for (const Layout layout : {Layout::row_major, Layout::column_major}) {
    const LaidOut<Vertex> predecessors(with_first_row({kNoVertex, 3, 0, 2}), layout);
    EXPECT_THAT(route(predecessors.view, 0, 1), ElementsAre(0, 2, 3, 1));
    EXPECT_THAT(route(predecessors.view, 0, 2), ElementsAre(0, 2));
    EXPECT_THAT(route(predecessors.view, 2, 2), ElementsAre(2));
    EXPECT_THAT(route(predecessors.view, 1, 0), testing::IsEmpty());
  }
}

TEST(Route, TakesTheRowOfItsSourceAlone) {
  const std::vector<Vertex> row = {2, 0, kNoVertex};
  EXPECT_THAT(route({row.data(), 1, 3}, 2, 1), ElementsAre(2, 0, 1));
}

TEST(Route, RefusesAChainThatDoesNotLeadBack) {
  const auto to_vertex_one = [](const std::vector<Vertex>& row) {
    return [&row] { return route(with_first_row(row).view(), 0, 1); };
  };
  expect_error<InputError>("round a loop", to_vertex_one({kNoVertex, 2, 1}));
  expect_error<InputError>("round a loop", to_vertex_one({kNoVertex, 1}));
  expect_error<InputError>("that of vertex 2 is -1", to_vertex_one({kNoVertex, 2, kNoVertex}));
  expect_error<InputError>("that of vertex 1 is 3", to_vertex_one({kNoVertex, 3, 0}));
  expect_error<InputError>("that of vertex 1 is -9999", to_vertex_one({kNoVertex, -9999}));
}

TEST(Route, RefusesBadVerticesAndViews) {
  const Square<Vertex> square(3, kNoVertex);
  const Vertex* const data = square.entries.data();
  expect_error<UsageError>("no vertex 3", [&] { return route(square.view(), 0, 3); });
  expect_error<UsageError>("no vertex -1", [&] { return route(square.view(), -1, 0); });
  expect_error<UsageError>("must be square", [&] { return route({data, 2, 3}, 0, 1); });
  expect_error<UsageError>(
      "host memory", [&] { return route({data, 3, 3, Layout::row_major, Memory::device}, 0, 1); });
}

}  // namespace
}  // namespace pivotry::test
