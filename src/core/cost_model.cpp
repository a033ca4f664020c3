#include "core/cost_model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pivotry::cost {
namespace {

constexpr double real(Index count) {
  return static_cast<double>(count);
}

// Of solving for one column of a stack's matrix, or of multiplying one by it.
double column_flops(const Stack& stack) {
  return 2 * real(stack.order) * real(stack.order) * (stack.is_complex ? 4 : 1);
}

// The elimination's work on one matrix, in columns.
double eliminated_columns(const Stack& stack) {
  const double n = real(stack.order);
  if (stack.operation == Stack::Operation::substitute) return real(stack.right_hand_sides);
  return stack.operation == Stack::Operation::invert ? n : n / 3 + real(stack.right_hand_sides);
}

// By the batched or the dense calls.
double unscreened_seconds(const Stack& stack, const Processor& processor) {
  if (!stack.suits_batches(processor)) return real(stack.count) * stack.dense_seconds(processor);
  // How many times longer an operation takes in the batched calls than in a matrix product.
  constexpr double kBatchedSlowdown = 20;
  // Their check adds an inverse, and a product to find the residual.
  const double n = real(stack.order);
  const double checked =
      stack.operation == Stack::Operation::factor ? 2 * n : n + real(stack.right_hand_sides);
  const double flops =
      column_flops(stack) * (eliminated_columns(stack) + (stack.check ? checked : 0));
  const double rate = stack.is_double ? processor.double_flops : processor.single_flops;
  return real(stack.count) * kBatchedSlowdown * flops / rate;
}

// Its passes over A cost as much as some columns more.
double screened_seconds(const Stack& stack, const Processor& processor) {
  constexpr double kSlowdown = 2;
  return real(stack.count) * kSlowdown * column_flops(stack) * (eliminated_columns(stack) + 16) /
         processor.double_flops;
}

// The sources that a sweep takes at once.
constexpr double kBatch = 32;

// With fewer targets than sources, the reversed graph is searched or swept.
Index starts(const Paths& paths) {
  return paths.has_predecessors ? paths.sources : std::min(paths.sources, paths.targets);
}

// A second, in Floyd-Warshall. A GPU adds and compares 64-bit integers by halves.
double relaxations(const Paths& paths, const Processor& processor) {
  const bool is_wide = paths.weight_bytes > 4;
  if (!processor.is_gpu) return (is_wide ? 1.75e10 : 3.5e10) * processor.threads;
  const double rate = (is_wide ? 0.12 : 0.36) * processor.single_lanes;
  return is_wide && !paths.is_integer ? std::min(rate, 0.24 * processor.double_lanes) : rate;
}

}  // namespace

Processor Processor::cpu(int threads) {
  constexpr double kDoubleFlopsPerThread = 4e10;
  return {.threads = threads,
          .single_flops = 2 * kDoubleFlopsPerThread * threads,
          .double_flops = kDoubleFlopsPerThread * threads};
}

Processor Processor::gpu(const GpuInfo& card) {
  constexpr double kShareOfPeak = 0.7;
  const int capability = card.compute_capability;
  // Turing and the A100 have 64 float lanes in a multiprocessor, and all later cards 128.
  const double lanes = card.multiprocessors * card.clock_hertz * (capability <= 80 ? 64 : 128);
  const double double_lanes = lanes / card.single_to_double_ratio;
  // Tensor cores double the rate of double on the A100 and on Hopper. Floats may not use them.
  const double tensor_gain = capability == 80 || capability == 90 ? 2 : 1;
  return {.is_gpu = true,
          .single_flops = 2 * lanes * kShareOfPeak,
          .double_flops = 2 * double_lanes * tensor_gain * kShareOfPeak,
          .single_lanes = lanes,
          .double_lanes = double_lanes,
          .memory_bytes = card.memory_bytes_per_second};
}

Processor Processor::fastest_gpu() {
  return gpu({.compute_capability = 90,
              .multiprocessors = 132,
              .clock_hertz = 1.98e9,
              .single_to_double_ratio = 2,
              .memory_bytes_per_second = 4.8e12});
}

double Processor::copy_seconds(double bytes) const {
  constexpr double kBytesPerSecond = 1e10;  // Roughly, since the host's memory is not pinned.
  return is_gpu ? bytes / kBytesPerSecond : 0;
}

// The batched calls give a matrix one thread, or one block of a GPU, so a few matrices leave most
// of the processor idle. One CPU thread inverts order 256 ten times faster by the dense calls.
bool Stack::suits_batches(const Processor& processor) const {
  constexpr Index kFew = 8;
  constexpr Index kMostSideEntries = 1 << 12;
  const Index sides = operation == Operation::invert ? order : right_hand_sides;
  if (!has_batches || order * sides > kMostSideEntries * count) return false;
  if (!processor.is_gpu && is_double) {
    // A vector has a lane for each of eight matrices, and costs the same for fewer. Unless it has
    // many right-hand sides, a lone matrix has a short path.
    const bool inverts = operation == Operation::invert;
    if (order > (inverts ? 24 : 32)) return false;
    return inverts || sides <= 6 ? order <= std::max<Index>(5, 4 * count)
                                 : order * order * order <= 1400 * count;
  }
  if (count < kFew) return order <= (processor.is_gpu ? 48 : 24);
  return order <= (processor.is_gpu ? 256 : std::clamp(16 * processor.threads, 64, 256));
}

double Stack::dense_seconds(const Processor& processor) const {
  // A GPU's pivots follow one another, however small the matrix.
  const double latency = processor.is_gpu ? 3e-4 + 2e-6 * real(order) : 0;
  const double rate = is_double ? processor.double_flops : processor.single_flops;
  return latency + column_flops(*this) * eliminated_columns(*this) / rate;
}

// The batched calls have one pass for the tiniest inverses and determinants, and with no check they
// are faster while a warp holds the matrix.
bool Stack::suits_screen(const Processor& processor) const {
  const bool has_one_pass = order <= 5 && operation != Operation::solve && count > 1024;
  const bool is_unchecked = !check && order <= 32 && count > 1;
  if (!processor.is_gpu || (has_batches && (has_one_pass || is_unchecked))) return false;
  const bool has_fast_double = 4 * processor.double_lanes >= processor.single_lanes;
  return is_double || has_fast_double ||
         screened_seconds(*this, processor) < unscreened_seconds(*this, processor);
}

double Stack::seconds(const Processor& processor) const {
  const double n = real(order);
  const double columns_copied =
      operation == Operation::invert ? 2 * n : n + 2 * real(right_hand_sides);
  const double copies =
      processor.copy_seconds(n * columns_copied * (is_double ? 8 : 4) * (is_complex ? 2 : 1));
  const double unscreened = unscreened_seconds(*this, processor);
  return real(count) * copies + (suits_screen(processor)
                                     ? std::min(screened_seconds(*this, processor), unscreened)
                                     : unscreened);
}

// In relaxations of Floyd-Warshall. One of the descent reads a vector from the cache, and so costs
// two of those on a CPU and ten on a GPU. A batch enters the core by more vertices than a source.
double Elimination::weight() const {
  const double sources = std::min(real(vertices), 16'384.0);
  return core * core * core + sources * (6 * entries + 2 * (1.5 * access + kBatch) * core) +
         10 * products + 100 * scatters;
}

double Elimination::least_seconds() const {
  return weight() / relaxations({}, Processor::fastest_gpu());
}

double ordering_seconds(Index vertices, Index edges, Index widest_level) {
  const double slowdown = std::pow(1 + real(widest_level) / 3000, 0.6);
  return 2e-4 + 2e-7 * real(vertices) + (5e-8 + 7e-8 * slowdown) * real(edges);
}

double Paths::listing_seconds() const {
  return 1e-9 * real(vertices) * real(vertices);
}

double Paths::floyd_seconds(const Processor& processor) const {
  const double n = real(vertices);
  const double copied = is_on_device ? 0 : 2 * n * n * static_cast<double>(weight_bytes);
  return n * n * n / relaxations(*this, processor) + processor.copy_seconds(copied);
}

double Paths::factor_seconds(const Elimination& factors, const Processor& processor) const {
  const auto bytes = static_cast<double>(weight_bytes);
  const double core_entries = factors.core * factors.core;
  const double shared = 2e-11 * bytes * factors.products + 1.5e-9 * factors.scatters +
                        1e-10 * bytes * core_entries + 2e-8 * real(edges);
  return 2e-8 * real(vertices + edges) + 4e-9 * factors.entries +
         shared / std::pow(host_threads, 0.8) +
         factors.core * core_entries / relaxations(*this, processor) +
         processor.copy_seconds(bytes * (core_entries + 3 * factors.entries)) +
         (processor.is_gpu ? 1e-3 + 1.5e-6 * factors.core : 0);
}

double Paths::sweep_seconds(const Elimination& factors, const Processor& processor) const {
  const auto bytes = static_cast<double>(weight_bytes);
  const double batches = std::ceil(real(starts(*this)) / kBatch);
  const double ends = real(sources) * real(targets) / std::max(real(starts(*this)), 1.0);
  // For a lane: the lengths that it reads or writes, and its product with the core.
  const double touched = factors.share_of_entries * factors.entries +
                         6 * factors.share_of_steps * real(vertices) + 4 * ends +
                         (has_predecessors ? 2 * real(edges) + 10 * real(vertices) : 0);
  const double crossed = (1.5 * factors.access + kBatch) * factors.core;
  const double in_core = kBatch * crossed / relaxations(*this, processor);
  const double set_up = 1e-5 + 5e-9 * real(vertices);
  if (!processor.is_gpu) {
    const double batch = kBatch * 1e-11 * bytes * touched + processor.threads * in_core;
    return set_up + std::ceil(batches / processor.threads) * batch;
  }
  // A batch has one multiprocessor of about a hundred.
  const double batch = kBatch * bytes * touched / processor.memory_bytes + 2 * in_core;
  const double answer = real(sources) * real(targets) * (bytes + (has_predecessors ? 4 : 0));
  return 1e-3 + set_up + std::max(batches, 100.0) * batch +
         processor.copy_seconds(is_on_device ? 0 : answer);
}

double Paths::dijkstra_seconds(const Processor& processor) const {
  if (processor.is_gpu) return std::numeric_limits<double>::infinity();
  // In one search: for each level of the heap that a vertex passes, and for each edge. A vertex
  // with d edges in random order is improved about ln d times.
  constexpr double kHeapLevelSeconds = 3.5e-9;
  constexpr double kEdgeSeconds = 3e-9;
  const double improvements = std::max(1.0, std::log(real(edges + 1) / real(vertices + 1)));
  const double levels =
      real(std::min(vertices, edges)) * improvements * std::log2(real(vertices) + 1);
  const double turns = std::ceil(real(starts(*this)) / processor.threads);
  return turns * (levels * kHeapLevelSeconds + real(edges) * kEdgeSeconds);
}

// Each iteration takes two products, and finds about 256 dimensions.
double nullspace_seconds(const Shape& shape, const Processor& processor) {
  constexpr double kThreadSecondsPerEntry = 1.5e-9;
  constexpr double kGpuBytesPerEntry = 36;  // An index and a row of the block.
  const double per_entry = processor.is_gpu ? kGpuBytesPerEntry / processor.memory_bytes
                                            : kThreadSecondsPerEntry / processor.threads;
  return real(std::min(shape.rows, shape.columns)) / 256 * 2 * real(shape.nonzeros) * per_entry;
}

// The proof counts as some iterations more. On a GPU they are bound by the shared memory, or on a
// card with few double lanes by those.
double lp_batch_seconds(Index rows, Index columns, const Processor& processor) {
  const double iterations = 30 + 1.5 * real(std::min(rows, columns));
  const double entries = real(rows) * real(columns);
  if (!processor.is_gpu)
    return iterations * (1e-10 * entries + 6e-9 * real(rows + columns)) / processor.threads;
  return iterations * (entries + 2000) *
         std::max(40 / processor.single_lanes, 4 / processor.double_lanes);
}

int pdhg_threads(const Shape& shape, int threads) {
  return static_cast<int>(std::clamp<Index>(shape.nonzeros / 20'000, 1, threads));
}

double pdhg_step_seconds(const Shape& shape, const Processor& processor) {
  const double nonzeros = real(shape.nonzeros);
  const double lines = real(shape.rows + shape.columns);
  if (processor.is_gpu) return 3.5e-6 + (50 * nonzeros + 80 * lines) / processor.memory_bytes;
  const int threads = pdhg_threads(shape, processor.threads);
  return (threads > 1 ? 3e-6 : 1e-7) + (1.5e-9 * nonzeros + 3e-9 * lines) / std::pow(threads, 0.85);
}

Barrier Barrier::full(const Shape& shape, double order, double terms) {
  return {shape, terms, order * order / 2, order * order * order / 3, order};
}

Barrier Barrier::of_dense(const Shape& shape) {
  Barrier work = full({shape.rows, shape.columns, shape.rows * shape.columns},
                      real(std::min(shape.rows, shape.columns)), 0);
  work.is_dense = true;
  return work;
}

double Barrier::factor_seconds(const Processor& processor) const {
  const double product = is_dense ? height * real(shape.nonzeros) / processor.double_flops : 0;
  if (processor.is_gpu) {
    return product + 2e-4 + 4e-7 * height + 5e-9 * real(shape.rows + shape.columns) +
           (40 * terms + 100 * entries) / processor.memory_bytes +
           2 * flops / processor.double_flops;
  }
  return product + (3e-9 * terms + 2e-8 * entries) / std::pow(processor.threads, 0.7) +
         1.5 * flops / processor.double_flops;
}

double Barrier::direction_seconds(const Processor& processor) const {
  const double lines = real(shape.rows + shape.columns);
  const double nonzeros = real(shape.nonzeros) / (is_dense ? 3 : 1);
  if (processor.is_gpu) {
    return 1.5e-4 + 1e-7 * height +
           (40 * entries + 100 * nonzeros + 1000 * lines) / processor.memory_bytes;
  }
  return (3e-9 * entries + 6e-9 * nonzeros + 5e-8 * lines) / std::pow(processor.threads, 0.75);
}

int Barrier::correctors(const Processor& processor) const {
  const double ratio = factor_seconds(processor) / std::max(direction_seconds(processor), 1e-9);
  return static_cast<int>(std::clamp(std::log2(1 + ratio), 1.0, 4.0));
}

double Barrier::iteration_seconds(const Processor& processor) const {
  return factor_seconds(processor) + (2 + correctors(processor)) * direction_seconds(processor);
}

double Barrier::seconds(const Processor& processor) const {
  const double set_up = 1e-8 * terms + 3e-7 * real(shape.rows + shape.columns) +
                        processor.copy_seconds(matrix_bytes() / 2);
  return set_up + (is_dense ? 20 : 40) * iteration_seconds(processor);
}

double Barrier::matrix_bytes() const {
  return (is_dense ? 16 : 40) * real(shape.nonzeros) + 12 * terms + 16 * std::min(terms, entries) +
         50 * real(shape.rows + shape.columns);
}

// A pushed column commonly changes a good share of the basic variables, and a basis fills in where
// the Cholesky factor does.
double Barrier::push_seconds(Index pushes) const {
  return real(pushes) * (3e-6 + 1e-9 * real(shape.rows) + 5e-12 * entries);
}

DenseSimplex::DenseSimplex(const Shape& shape, const Processor& processor)
    : shape_(shape),
      per_inversion_(processor.is_gpu ? 5e-3 : 2e-4),
      per_flop_(2 / processor.double_flops) {
  const double rows = real(shape.rows);
  const double columns = real(shape.columns);
  const double nonzeros = real(shape.nonzeros);
  if (processor.is_gpu) {
    // A pass is bound by the memory, or on a card with few double lanes by those.
    const double per_number = std::max(10 / processor.memory_bytes, 3 / processor.double_lanes);
    per_iteration_ = 15e-6 + 2e-9 * rows + 0.6e-9 * columns + 3 * per_number * nonzeros;
    per_inverse_entry_ = per_number;
  } else {
    // The passes are bound by the caches, so 16 threads make them only about four times as fast.
    const double gain = std::sqrt(processor.threads);
    per_iteration_ = (processor.threads > 1 ? 15e-6 : 2e-6) + 35e-9 * rows + 15e-9 * columns +
                     1.7e-9 / gain * nonzeros;
    per_inverse_entry_ = 0.45e-9 / gain;
  }
}

double DenseSimplex::iteration_seconds(Index basic) const {
  return per_iteration_ + per_inverse_entry_ * real(shape_.rows) * real(basic);
}

double DenseSimplex::inversion_seconds(Index basic) const {
  return per_inversion_ + per_flop_ * 2 * real(basic) * real(basic) * real(shape_.rows);
}

// A run takes a few iterations for each column that the basis has to take in.
double DenseSimplex::seconds() const {
  constexpr double kIterationsPerColumn = 3;
  const Index most_basic = std::min(shape_.rows, shape_.columns);
  return kIterationsPerColumn * real(most_basic) * iteration_seconds(most_basic / 2);
}

}  // namespace pivotry::cost
