// How a job ended, and how it reports while it runs.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace pivotry {

/// Later releases add values, so give a switch over them a default.
enum class Status : std::uint8_t {
  ok,                     ///< The answer stands, and passed its check unless that was turned off.
  singular,               ///< The matrix is singular to working precision.
  out_of_range,           ///< The answer exists, but the number type cannot hold it.
  check_failed,           ///< An answer was computed and its check rejected it. Do not use it.
  negative_cycle,         ///< The graph has one, so it has no shortest paths.
  not_finite,             ///< A small matrix holds a NaN or an infinity, or made one on the way.
  not_positive_definite,  ///< The matrix has no Cholesky factor.
  no_dependency,          ///< No vector of the null space was found.
  optimal,                ///< The linear program has an optimum, and the answer proves it.
  infeasible,             ///< No point meets its constraints, and the answer proves it.
  unbounded,              ///< Its objective improves without end, and the answer proves it.
  limit,                  ///< The time or the iterations ran out first.
  not_hermitian,          ///< The matrix is not symmetric, or if complex not Hermitian.
  approximate,            ///< A point is within the tolerance asked for. No optimum is proved.
};

/// The enumerator's name, such as "singular".
[[nodiscard]] constexpr std::string_view to_string(Status status) {
  switch (status) {
    case Status::ok:
      return "ok";
    case Status::singular:
      return "singular";
    case Status::out_of_range:
      return "out_of_range";
    case Status::negative_cycle:
      return "negative_cycle";
    case Status::check_failed:
      return "check_failed";
    case Status::not_finite:
      return "not_finite";
    case Status::not_positive_definite:
      return "not_positive_definite";
    case Status::no_dependency:
      return "no_dependency";
    case Status::optimal:
      return "optimal";
    case Status::infeasible:
      return "infeasible";
    case Status::unbounded:
      return "unbounded";
    case Status::limit:
      return "limit";
    case Status::not_hermitian:
      return "not_hermitian";
    case Status::approximate:
      return "approximate";
  }
  return "unknown";
}

/// Called from the calling thread with the fraction of the work done, from 0 to 1. Returning false
/// ends the job with the exception Cancelled.
using Progress = std::function<bool(double fraction)>;

}  // namespace pivotry
