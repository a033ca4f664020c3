// Each job's driver, from files to a file: from_files JOB[:CHOICE] cpu|cuda|auto OUTPUT INPUT...
// JOB is inv, solve or det [:unchecked], paths [:floyd], nullspace [:wiedemann] or lp [:sparse].
// It prints the status. The tests compare its bits with those of the command and of Python.
#include <algorithm>
#include <iostream>
#include <pivotry/io.hpp>
#include <pivotry/pivotry.hpp>
#include <string>
#include <vector>

namespace {

using namespace pivotry;                 // NOLINT(google-build-using-namespace)
using Files = std::vector<std::string>;  // The output, and then the inputs.

Status eliminate(Context& context, const std::string& job, const Files& files,
                 const stack::Options& options) {
  io::AnyMatrix a = io::read_matrix(files.at(1), {.batches = io::Batches::allowed});
  const auto run = [&]<class T>(io::Matrix<T>& matrices) {
    const BatchView<T> stack = matrices.stack();
    io::Matrix<T> answer{stack.count(), 1, Layout::row_major, true, std::vector<T>(stack.count())};
    stack::Result result;
    if (job == "det") {
      result = stack::det<T>(context, stack, answer.entries, options);
    } else if (job == "inv") {
      answer = matrices;
      result = stack::inv(context, stack, answer.stack(), options);
    } else {
      answer =
          std::get<io::Matrix<T>>(io::read_matrix(files.at(2), io::right_hand_sides_for(a, false)));
      result = stack::solve(context, stack, answer.stack(), answer.stack(), options);
    }
    io::write_matrix(files[0], answer);
    return result.status;
  };
  return std::visit(run, a);
}

Status find_paths(Context& context, const Files& files, PathMethod method) {
  const Graph graph = io::read_graph(files.at(1));
  const GraphPaths paths = shortest_paths(context, graph, {}, {.method = method});
  if (paths.status == Status::ok)
    io::write_pairs({{files[0], {paths.distances, paths.layout, graph.labels}}});
  return paths.status;
}

Status find_nullspace(Context& context, const Files& files, gf2::Method method) {
  const io::SparseMatrix a = io::read_sparse(files.at(1));
  io::Checkpoints checkpoints({.path = files[0] + ".ckpt"});
  const gf2::NullspaceResult found =
      checkpoints.nullspace(context, a.kernel_pattern(), {.method = method});
  if (found.status != Status::ok) return found.status;
  io::write_words(files[0], io::format_named_by(files[0]), io::block_of(found));
  for (const Warning& warning : checkpoints.remove()) std::cerr << warning.message << '\n';
  return found.status;
}

Status solve_program(Context& context, const Files& files, lp::BasisForm form) {
  const io::LinearProgram program = io::read_linear_program(files.at(1));
  const lp::Result result = lp::solve(context, program.model(), {.basis_form = form});
  if (result.status != Status::check_failed) io::write_solution(files[0], program, result);
  return result.status;
}

Status run(Context& context, const std::string& job, const std::string& choice,
           const Files& files) {
  if (job == "paths")
    return find_paths(context, files,
                      choice == ":floyd" ? PathMethod::floyd : PathMethod::automatic);
  if (job == "nullspace")
    return find_nullspace(context, files,
                          choice == ":wiedemann" ? gf2::Method::wiedemann : gf2::Method::lanczos);
  if (job == "lp")
    return solve_program(context, files,
                         choice == ":sparse" ? lp::BasisForm::sparse : lp::BasisForm::automatic);
  return eliminate(context, job, files,
                   {.check = choice != ":unchecked", .side = InverseSide::right});
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 4) throw UsageError("expected JOB DEVICE OUTPUT INPUT [INPUT]");
  const std::string job = words[0].substr(0, words[0].find(':'));
  const Files files(words.begin() + 2, words.end());
  Context context = words[1] == "auto"
                        ? Context::automatic()
                        : Context(words[1] == "cpu" ? Device::cpu() : Device::cuda());
  context.on_warning([](const Warning& warning) { std::cerr << warning.message << '\n'; });
  std::cout << to_string(run(context, job, words[0].substr(job.size()), files)) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
