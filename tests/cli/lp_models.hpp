// Small linear programs whose answers are worked out by hand, and solutions of them in version 1.
// Later releases must go on reading these solutions, so never bring them up to date.
#pragma once

#include <string>

namespace pivotry::test {

/// Both rows bind at (3, 4), and 2.2·(2, 1) + 0.6·(1, 3) gives the costs (5, 4).
inline const std::string kPlan =
    "Maximize\n 5 tables + 4 chairs\nSubject To\n wood: 2 tables + chairs <= 10\n"
    " hours: tables + 3 chairs <= 15\nEnd\n";
inline const std::string kPlanSolution = R"({
  "version": 1,
  "status": "optimal",
  "objective": 31,
  "x": {"tables": 3, "chairs": 4},
  "activities": {"wood": 10, "hours": 15},
  "duals": {"wood": 2.2, "hours": 0.6},
  "reduced_costs": {"tables": 0, "chairs": 0},
  "basis": {
    "columns": {"tables": "basic", "chairs": "basic"},
    "rows": {"wood": "at_upper", "hours": "at_upper"}
  }
})";

inline const std::string kClash =
    "Minimize\n p\nSubject To\n low: p + q >= 5\n high: p + q <= 4\nEnd\n";
inline const std::string kClashSolution =
    R"({"version": 1, "status": "infeasible", "objective": null, "farkas": {"low": 1, "high": -1}})";

inline const std::string kEndless = "Maximize\n p\nSubject To\n lead: p - q <= 1\nEnd\n";
inline const std::string kEndlessSolution =
    R"({"version": 1, "status": "unbounded", "x": {"p": 0, "q": 0}, "ray": {"p": 1, "q": 1}})";

/// `text` with the first `from` replaced. Throws if there is none.
inline std::string with(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace pivotry::test
