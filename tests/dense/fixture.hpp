// What the dense tests share.
#pragma once

#include <ostream>

#include "dense/oracle.hpp"
#include "pivotry/pivotry.hpp"
#include "support/environment.hpp"
#include "support/expect_error.hpp"

namespace pivotry {

inline std::ostream& operator<<(std::ostream& stream, Status status) {
  return stream << to_string(status);
}

namespace test {

inline constexpr auto kLayouts = {Layout::row_major, Layout::column_major};

inline void expect_ok(const DenseResult& result) {
  EXPECT_EQ(result.status, Status::ok) << "rcond " << result.rcond;
  EXPECT_TRUE(result.check.passed) << result.check.residual << " against " << result.check.limit;
}

}  // namespace test
}  // namespace pivotry
