// The one cost model: how long each job takes on a processor, from counted work and the processor's
// own figures. It never reads a clock, so the choices of device and method repeat from run to run.
// The constants were fitted on an H100, an H200 and their host, and scale with a card's figures.
#pragma once

#include <cstddef>

#include "pivotry/system.hpp"
#include "pivotry/view.hpp"

namespace pivotry::cost {

/// With cuBLAS.
inline constexpr double kSecondsToStartGpu = 1;

/// Some CPU threads, or a GPU. Its rates are for a second.
struct Processor {
  [[nodiscard]] static Processor cpu(int threads);
  [[nodiscard]] static Processor gpu(const GpuInfo& card);
  /// Stands in for a card that it is not yet worth asking about, since asking loads the driver.
  [[nodiscard]] static Processor fastest_gpu();

  bool is_gpu = false;
  int threads = 1;
  /// In a large matrix product.
  double single_flops = 0;
  double double_flops = 0;
  /// A GPU's peak instructions on one number, and its memory's bytes.
  double single_lanes = 0;
  double double_lanes = 0;
  double memory_bytes = 0;

  /// To move that much between it and the host.
  [[nodiscard]] double copy_seconds(double bytes) const;
};

/// Whether a GPU that has yet to be started finishes first.
[[nodiscard]] inline bool repays_starting(double gpu_seconds, double cpu_seconds) {
  return kSecondsToStartGpu + gpu_seconds < cpu_seconds;
}

/// `count` dense matrices of one order.
struct Stack {
  enum class Operation : std::uint8_t { factor, invert, solve, substitute };

  Operation operation = Operation::invert;
  Index count = 1;
  Index order = 0;
  Index right_hand_sides = 0;
  bool is_double = true;
  bool is_complex = false;
  bool check = true;
  /// Whether the batched calls can do the job at all.
  bool has_batches = true;

  /// Whether the batched calls are faster than a dense call for each matrix.
  [[nodiscard]] bool suits_batches(const Processor& processor) const;
  /// Whether a GPU's screen, which computes in double, is faster than either.
  [[nodiscard]] bool suits_screen(const Processor& processor) const;
  /// For one matrix by a dense call, without copies.
  [[nodiscard]] double dense_seconds(const Processor& processor) const;
  /// For the whole stack from host memory, the faster way.
  [[nodiscard]] double seconds(const Processor& processor) const;
};

/// The factors of a graph in the min-plus algebra, as its elimination tree counts them.
struct Elimination {
  /// The work of making them and of sweeping them for many sources, by which a core is chosen. It
  /// is the same for every device, so that their sums are too.
  [[nodiscard]] double weight() const;
  /// That work on the fastest GPU.
  [[nodiscard]] double least_seconds() const;

  Index vertices = 0;
  /// The vertices of the dense core, and how many of them a source enters it by.
  double core = 0;
  double access = 0;
  /// Outside the core: the entries, the sums that make them, and the minima that are scattered.
  double entries = 0;
  double products = 0;
  double scatters = 0;
  /// What chosen targets need of those entries, and of the vertices.
  double share_of_entries = 1;
  double share_of_steps = 1;
};

/// For one linear program of a batch, on its tableau.
[[nodiscard]] double lp_batch_seconds(Index rows, Index columns, const Processor& processor);

/// For a graph's order of elimination. It takes longer where a level of a breadth-first search is
/// wide, since such a graph fills in.
[[nodiscard]] double ordering_seconds(Index vertices, Index edges, Index widest_level);

/// Shortest paths from `sources` of a graph's vertices to `targets`.
struct Paths {
  Index vertices = 0;
  Index edges = 0;
  std::size_t weight_bytes = 4;
  bool is_integer = false;
  Index sources = vertices;
  Index targets = vertices;
  bool has_predecessors = false;
  /// Whether the answer stays on a GPU.
  bool is_on_device = false;
  int host_threads = 1;

  /// To find the edges in a whole matrix.
  [[nodiscard]] double listing_seconds() const;
  [[nodiscard]] double floyd_seconds(const Processor& processor) const;
  /// Infinite on a GPU.
  [[nodiscard]] double dijkstra_seconds(const Processor& processor) const;
  [[nodiscard]] double factor_seconds(const Elimination& factors, const Processor& processor) const;
  [[nodiscard]] double sweep_seconds(const Elimination& factors, const Processor& processor) const;
};

/// The size of a sparse matrix, or of a linear program's.
struct Shape {
  Index rows = 0;
  Index columns = 0;
  Index nonzeros = 0;
};

/// For block Lanczos or Wiedemann.
[[nodiscard]] double nullspace_seconds(const Shape& shape, const Processor& processor);

/// The simplex method over a dense inverse of its basis.
class DenseSimplex {
 public:
  DenseSimplex(const Shape& shape, const Processor& processor);

  /// With `basic` columns of A in the basis.
  [[nodiscard]] double iteration_seconds(Index basic) const;
  [[nodiscard]] double inversion_seconds(Index basic) const;
  /// For a whole run from a cold start.
  [[nodiscard]] double seconds() const;

 private:
  Shape shape_;
  // In seconds.
  double per_iteration_;
  double per_inverse_entry_;
  double per_inversion_;
  double per_flop_;
};

/// One step of the first-order method for linear programs.
[[nodiscard]] double pdhg_step_seconds(const Shape& shape, const Processor& processor);
/// Those of the CPU's threads that repay their barriers in it.
[[nodiscard]] int pdhg_threads(const Shape& shape, int threads);

/// The barrier method for linear programs, by what the analysis of its equations has counted.
struct Barrier {
  /// With a full factor of this order, and for a dense model.
  [[nodiscard]] static Barrier full(const Shape& shape, double order, double terms);
  [[nodiscard]] static Barrier of_dense(const Shape& shape);

  /// For a whole run, whose count of iterations is a guess.
  [[nodiscard]] double seconds(const Processor& processor) const;
  [[nodiscard]] double iteration_seconds(const Processor& processor) const;
  /// The centrality correctors that an iteration can afford.
  [[nodiscard]] int correctors(const Processor& processor) const;
  /// For so many of crossover's primal pushes.
  [[nodiscard]] double push_seconds(Index pushes) const;
  /// Of the model's matrix, and of the terms.
  [[nodiscard]] double matrix_bytes() const;

  Shape shape;
  /// The products that are summed to make the matrix that is factored.
  double terms = 0;
  /// Of its factor, with the most pivots that must follow one another.
  double entries = 0;
  double flops = 0;
  double height = 0;
  /// Whether the matrix is one dense product instead.
  bool is_dense = false;

 private:
  [[nodiscard]] double factor_seconds(const Processor& processor) const;
  [[nodiscard]] double direction_seconds(const Processor& processor) const;
};

/// For one unit of the work that the simplex method's sparse basis counts.
inline constexpr double kSecondsPerSparseWork = 3e-9;

}  // namespace pivotry::cost
