// What the batched tests share: the calls and orders to try, and what makes an answer right.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "batched/batch.hpp"
#include "batched/families.hpp"
#include "support/environment.hpp"

namespace pivotry::test {

inline constexpr std::array kPivotedFunctions = {Function::det, Function::slogdet, Function::inv,
                                                 Function::solve};
inline constexpr std::array kFunctions = {Function::det, Function::slogdet, Function::inv,
                                          Function::solve, Function::cholesky};
/// An order for each kernel.
inline constexpr std::array<Index, 15> kKernelOrders = {1,  2,  3,  4,  5,  6,  7, 8,
                                                        11, 16, 17, 25, 32, 33, 40};
inline constexpr auto kOrdersAboveOne = std::span(kKernelOrders).subspan(1);

/// Calls body(call, n) for each function, type and order, with the check off and on. The layouts
/// take turns. It stops at the first failure, since the rest would bury it.
void for_each_call(std::span<const Function> functions, std::span<const Index> orders,
                   const std::function<void(const Call&, Index)>& body);

/// Well-conditioned problems that the call accepts, with two right-hand sides.
std::vector<Problem> easy_problems(const Call& call, Index n, int count, std::uint64_t seed = 1);

/// An answer for each problem, from a batch that repeats them until it has `count` items or more.
std::vector<Answer> answers_to(Context& context, const Call& call,
                               const std::vector<Problem>& problems, Index count = 0);

/// 30·n·u, which bounds the backward errors in LAPACK's tests too.
double error_bound(const NumberType& type, Index n);

void expect_status(const Answer& answer, Status status);
/// Expects a det or slogdet within a relative `tolerance`, and the status that its size calls for.
void expect_determinant(const Call& call, const Answer& answer, const Truth& truth,
                        double tolerance);
/// Expects an answer within the error bound, times the condition number for a determinant.
void expect_right(const Call& call, const Problem& problem, const Answer& answer);
/// Expects `status`, and NaN throughout the answer.
void expect_no_answer(const Call& call, const Answer& answer, Status status);

}  // namespace pivotry::test
