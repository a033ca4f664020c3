// What `lp` says beyond its answer: the ranges of an optimum, and the conflicts of an infeasible
// model.
#pragma once

#include "lp_report.hpp"

namespace pivotry::cli {

/// Names the rows and bounds that an infeasible result's Farkas vector uses.
void report_farkas_support(const ModelInput& input, const lp::Result& result,
                           const Options& options, Report& report);

/// For --ranging. A result that has no ranges gets a warning.
void report_ranging(const ModelInput& input, const lp::Result& result, const Options& options,
                    Report& report);

/// For --conflict. The search has what the solve has left of the request's limits.
void report_conflict(const ModelInput& input, const lp::Result& result, const lp::Options& request,
                     const Options& options, Report& report);

}  // namespace pivotry::cli
