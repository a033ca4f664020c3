#include "faults/jobs.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "gf2/matrices.hpp"
#include "lp/known.hpp"
#include "pivotry/pivotry.hpp"

namespace pivotry::test {
namespace {

using Jobs = std::vector<Job>;

Numbers draw_numbers(Index count) {
  Draws draws(count);
  Numbers numbers(count);
  std::ranges::generate(numbers, [&] { return draws.real(-1, 1); });
  return numbers;
}

// Each word becomes two numbers, which hold it exactly.
Numbers as_numbers(const std::vector<gf2::Word>& words) {
  Numbers numbers;
  numbers.reserve(2 * words.size());
  for (const gf2::Word word : words) {
    numbers.push_back(static_cast<double>(word >> 32));
    numbers.push_back(static_cast<std::uint32_t>(word));
  }
  return numbers;
}

// For calls that take no progress callback.
void add_silent(Jobs& jobs, const std::string& name, const Numbers& input,
                const std::function<Status(Context&, Numbers&)>& call) {
  const auto run = [call](Context& context, Numbers& data, const Progress& /*progress*/) {
    return call(context, data);
  };
  jobs.push_back({.name = name, .input = input, .run = run, .reports_progress = false});
}

void add_dense(Jobs& jobs) {
  static constexpr Index kOrder = 300;  // Several panels, and enough entries for threads.
  const Numbers entries = draw_numbers(kOrder * kOrder);
  const auto square = [](auto& numbers) { return MatrixView(numbers.data(), kOrder, kOrder); };
  jobs.push_back({"invert", entries, [=](Context& context, Numbers& a, const Progress& progress) {
                    return invert(context, square(a), {.progress = progress}).status;
                  }});
  jobs.push_back({"solve", draw_numbers(3 * kOrder),
                  [=](Context& context, Numbers& b, const Progress& progress) {
                    const MatrixView sides(b.data(), kOrder, 3);
                    return solve(context, square(entries), sides, {.progress = progress}).status;
                  }});
  jobs.push_back({"slogdet", entries, [=](Context& context, Numbers& a, const Progress& progress) {
                    const auto result = slogdet(context, square(a), {.progress = progress});
                    a = {result.phase, result.log_abs};
                    return result.status;
                  }});
}

// The orders reach each kind of kernel: a thread, a warp or a block for a matrix, and a workspace
// outside shared memory.
void add_batched(Jobs& jobs) {
  for (const Index order : {3, 12, 40, 180}) {
    const Index count = std::max<Index>(2, 40'000 / (order * order));
    const Numbers entries = draw_numbers(count * order * order);
    const auto inverse = [=](Context& context, Numbers& a) {
      std::vector<Status> statuses(count);
      const BatchView batch(a.data(), count, order, order);
      batched::inv(context, batch, batch, {statuses});
      return std::ranges::max(statuses);
    };
    const auto solution = [=](Context& context, Numbers& b) {
      std::vector<Status> statuses(count);
      batched::solve(context, BatchView(entries.data(), count, order, order),
                     BatchView(b.data(), count, order, 1), {statuses});
      return std::ranges::max(statuses);
    };
    const std::string size = std::to_string(order);
    add_silent(jobs, "batched_inv_" + size, entries, inverse);
    add_silent(jobs, "batched_solve_" + size, draw_numbers(count * order), solution);
  }
}

// In place, so that the driver keeps a copy of each slice, and of a large item's right-hand sides.
void add_stacks(Jobs& jobs) {
  for (const Index order : {4, 70}) {
    const Index count = 5000 / (order * order);
    const Numbers entries = draw_numbers(count * order * order);
    const auto solution = [=](Context& context, Numbers& b) {
      const BatchView x(b.data(), count, order, 1);
      return stack::solve(context, BatchView(entries.data(), count, order, order), x, x,
                          {.figures = true})
          .status;
    };
    add_silent(jobs, "stack_solve_" + std::to_string(order), draw_numbers(count * order), solution);
  }
}

void add_paths(Jobs& jobs) {
  static constexpr Vertex kOrder = 200;
  std::vector<Edge<double>> edges;
  Numbers weights(Index{kOrder} * kOrder, kNoPath<double>);
  Draws draws(1);
  for (Index at = 0; at < std::ssize(weights); ++at) {
    if (!draws.chance(0.03)) continue;
    const auto from = static_cast<Vertex>(at / kOrder);
    const auto to = static_cast<Vertex>(at % kOrder);
    // A potential makes some weights negative, and no cycle.
    weights[at] = draws.whole(1, 9) + from % 5 - to % 5;
    edges.push_back({from, to, weights[at]});
  }
  const auto square = [](auto& numbers) { return MatrixView(numbers.data(), kOrder, kOrder); };
  jobs.push_back(
      {"floyd_warshall", weights, [=](Context& context, Numbers& d, const Progress& progress) {
         std::vector<Vertex> before(d.size());
         const Predecessors predecessors{square(before)};
         return floyd_warshall(context, square(d), predecessors, {.progress = progress}).status;
       }});
  jobs.push_back({"dijkstra", weights, [=](Context& context, Numbers& d, const Progress& progress) {
                    const Status status =
                        dijkstra(context, edges, square(d), {.progress = progress}).status;
                    if (status != Status::ok) return status;
                    return check_paths<double>(context, edges, square(d)).status;
                  }});
  jobs.back().uses_gpu = false;
  jobs.push_back(
      {"shortest_paths", Numbers(2 * kOrder),
       [=](Context& context, Numbers& d, const Progress& progress) {
         const std::vector<Vertex> sources = {9, 4};
         std::vector<Vertex> before(d.size());
         const PathTables<double> tables{{d.data(), 2, kOrder},
                                         MatrixView(before.data(), 2, kOrder)};
         return shortest_paths<double>(
                    context, edges, tables,
                    {.method = PathMethod::floyd, .sources = sources, .progress = progress})
             .status;
       }});
  jobs.push_back(
      {"elimination", weights, [=](Context& context, Numbers& d, const Progress& progress) {
         std::vector<Vertex> before(d.size());
         return shortest_paths<double>(context, edges, {square(d), square(before)},
                                       {.method = PathMethod::elimination, .progress = progress})
             .status;
       }});
}

void add_products(Jobs& jobs) {
  const BitMatrix a = sieve_matrix(3000, 20, 1);
  const std::vector<gf2::Word> x = random_words(a.columns, 2);
  const auto over_gf2 = [=](Context& context, Numbers& answer) {
    std::vector<gf2::Word> y(a.rows);
    gf2::multiply(context, gf2::Matrix(context, a.pattern()), MatrixView(x.data(), a.columns, 1),
                  MatrixView(y.data(), a.rows, 1));
    answer = as_numbers(y);
    return Status::ok;
  };
  const Numbers values = draw_numbers(std::ssize(a.indices));
  const auto over_reals = [=](Context& context, Numbers& y) {
    sparse::multiply(context, sparse::Matrix<double>(context, a.pattern(), values),
                     MatrixView(values.data(), a.columns, 1), MatrixView(y.data(), a.rows, 1));
    return Status::ok;
  };
  add_silent(jobs, "gf2_product", {}, over_gf2);
  add_silent(jobs, "real_product", Numbers(a.rows), over_reals);
}

void add_null_spaces(Jobs& jobs) {
  const BitMatrix a = sieve_matrix(1300, 15, 1);  // Just too large for plain elimination.
  for (const gf2::Method method : {gf2::Method::lanczos, gf2::Method::wiedemann}) {
    const auto search = [=](Context& context, Numbers& answer, const Progress& progress) {
      const gf2::NullspaceOptions options = {
          .progress = progress, .save = [](auto /*checkpoint*/) {}, .method = method};
      const gf2::NullspaceResult result = gf2::nullspace(context, a.pattern(), options);
      answer = as_numbers(result.vectors);
      return result.status;
    };
    jobs.push_back({std::string(to_string(method)), {}, search});
  }
  const BitMatrix light = random_bit_matrix(600, 640, 1, 1);  // It is shrunk first.
  const auto eliminate = [=](Context& context, Numbers& answer, const Progress& progress) {
    const gf2::KernelResult result = gf2::kernel(context, light.pattern(), {.progress = progress});
    answer = as_numbers(std::vector(result.basis.row(0), result.basis.row(result.basis.rows())));
    return result.status;
  };
  jobs.push_back({"gf2_kernel", {}, eliminate});
}

void add_programs(Jobs& jobs) {
  for (const Status status : {Status::optimal, Status::infeasible, Status::unbounded}) {
    const Program program = known(status, {.rows = 14, .columns = 20, .density = 0.3}).program;
    for (const lp::BasisForm form : {lp::BasisForm::dense, lp::BasisForm::sparse}) {
      const bool is_dense = form == lp::BasisForm::dense;
      const auto simplex = [=](Context& context, Numbers& answer, const Progress& progress) {
        const Stored stored(program, is_dense ? Storage::dense_rows : Storage::sparse_columns);
        lp::Options options = {.basis_form = form};
        if (progress) options.progress = [&](const lp::Iterate& /*at*/) { return progress(0); };
        const lp::Result result = lp::solve(context, stored.model(), options);
        answer = status == Status::infeasible ? result.farkas : result.x;
        return result.status;
      };
      const std::string name = is_dense ? "dense_lp_" : "sparse_lp_";
      jobs.push_back({name + std::string(to_string(status)), {}, simplex, status});
      jobs.back().uses_gpu = is_dense;
    }
  }
}

// The batch's last item hinges on rounding, and so goes to the full solver.
void add_repeated_programs(Jobs& jobs) {
  jobs.push_back({"lp_batch", Numbers(4),
                  [](Context& context, Numbers& x, const Progress& progress) {
                    const Numbers matrix = {1, 0, 0, 1, 1, 1};
                    const Numbers costs = {1, 1};
                    const Numbers sides = {1, 2, 3, 0.1, 0.2, 0.3};
                    std::vector<Status> status(2);
                    std::ignore = lp::solve_batch(
                        context, {2, BatchView(matrix.data(), 1, 3, 2), costs, sides, sides},
                        {.status = status, .x = x}, {.progress = progress});
                    return status.back();
                  },
                  Status::optimal});
  const Program program = known_optimum({.rows = 6, .columns = 9}).program;
  jobs.push_back({"lp_solver",
                  {},
                  [=](Context& context, Numbers& x, const Progress& /*none*/) {
                    lp::Solver solver(context, program.model());
                    std::ignore = solver.solve(context);
                    solver.add_rows({MatrixView(program.entries.data(), 1, 9)});
                    const lp::Result result = solver.solve(context);
                    x = result.x;
                    return result.status;
                  },
                  Status::optimal,
                  false,
                  false});
}

}  // namespace

const std::vector<Job>& all_jobs() {
  static const Jobs all = [] {
    Jobs jobs;
    for (const auto add : {add_dense, add_batched, add_stacks, add_paths, add_products,
                           add_null_spaces, add_programs, add_repeated_programs}) {
      add(jobs);
    }
    return jobs;
  }();
  return all;
}

}  // namespace pivotry::test
