#include "pivotry/status.hpp"

namespace pivotry {

std::string_view to_string(Status status) {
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
  }
  return "unknown";
}

}  // namespace pivotry
