// The real linear programs, and the answers that their folder's expected.csv states.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pivotry/io/lp.hpp"

namespace pivotry::test {

struct RealModel {
  std::string folder;  ///< In the test data, such as "lp/netlib".
  std::string name = {};
  Index rows = 0;
  std::string status = {};
  double objective = 0;  ///< If optimal. It is the exact one where that is known.

  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] io::LinearProgram read() const;
};

/// Both throw if the data are missing.
std::vector<RealModel> real_models(const std::string& folder);
RealModel netlib_model(const std::string& name);

}  // namespace pivotry::test
