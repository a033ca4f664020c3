#include "launcher.hpp"

#include <array>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace pivotry::cli {
namespace {

std::optional<int> number_in(const char* variable) {
  const char* const text = std::getenv(variable);
  int number = 0;
  if (text == nullptr ||
      std::from_chars(text, text + std::strlen(text), number).ec != std::errc()) {
    return std::nullopt;
  }
  return number;
}

}  // namespace

std::optional<Launcher> find_launcher() {
  // Slurm comes last, since mpirun may run inside one of its steps. Only srun sets the step's
  // count, whereas a batch script has SLURM_NTASKS too.
  constexpr std::array kCountAndRank = {std::pair{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                        std::pair{"PMI_SIZE", "PMI_RANK"},
                                        std::pair{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};
  for (const auto& [count_variable, rank_variable] : kCountAndRank) {
    const std::optional<int> count = number_in(count_variable);
    if (!count) continue;
    if (*count <= 1) return std::nullopt;
    return Launcher{number_in(rank_variable).value_or(0), count, count_variable};
  }
  constexpr const char* kRankAlone = "PMIX_RANK";
  if (const std::optional<int> rank = number_in(kRankAlone)) return Launcher{*rank, {}, kRankAlone};
  return std::nullopt;
}

}  // namespace pivotry::cli
