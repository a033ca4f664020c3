// What every driver shares: where its job runs, the host's memory for it, and its warnings.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/cost_model.hpp"
#include "pivotry/context.hpp"

namespace pivotry::core {

/// What a Context keeps between jobs, beside its back end.
struct ContextState {
  ContextOptions options;
  bool is_automatic = false;
  /// Its GPU, or the one that an automatic context would start, once that has been asked about.
  std::optional<cost::Processor> card = {};
  std::optional<Context> started_gpu = {};
  double seconds_starting_gpu = 0;
  Device last_device = Device::cpu();
  std::function<void(const Warning&)> listener = {};
  /// For the next driver to give.
  std::vector<Warning> pending = {};
  bool has_warned_of_blas = false;
};

/// One call of a driver.
class Placement {
 public:
  using Seconds = std::function<double(const cost::Processor&)>;
  using Job = std::function<void(Context&)>;

  explicit Placement(Context& context);

  [[nodiscard]] static ContextState& state_of(Context& context);
  [[nodiscard]] static cost::Processor processor_of(Context& context);
  /// A context for work on the host, within this one's limits there.
  [[nodiscard]] static Context cpu_beside(Context& context, int threads);

  /// For a job that may call cuBLAS. An automatic context then takes no GPU unless that library
  /// loads, where it would otherwise fail in mid-job.
  void expect_cublas() { expects_cublas_ = true; }

  /// Runs the job on the context's device, or for an automatic context wherever it takes fewer
  /// `seconds`. If that is a GPU and the job throws MemoryError there, it runs again on the CPU. A
  /// GPU that fails in mid-job is an error, since the job's input may be half overwritten.
  void run(const Seconds& seconds, const Job& job);
  /// Runs it on the context's own device.
  void run_at_home(const Job& job);
  /// Runs it on the CPU, and warns that `what` leaves the context's GPU idle.
  void run_on_cpu(std::string_view what, const Job& job);

  /// The GPU that an automatic context could start, if there is one. Asking loads the driver.
  [[nodiscard]] std::optional<cost::Processor> find_gpu();
  /// That GPU, or null with a warning that says why it cannot be used.
  [[nodiscard]] Context* start_gpu();
  [[nodiscard]] bool is_automatic() const { return state_.is_automatic; }
  /// For a job that has moved.
  void note_device(Device device) { state_.last_device = notes_.device = device; }

  /// The call's own copy of the context's budget. What is taken from it, a later run on the CPU
  /// cannot have.
  [[nodiscard]] HostBudget& budget() { return budget_; }

  void warn(Warning::Kind kind, std::string message);
  /// For a job that is about to rest on the BLAS. A context warns only once.
  void warn_if_blas_is_slow();

  [[nodiscard]] Notes finish() { return std::move(notes_); }

 private:
  void run_on(Context& context, const Job& job);
  void run_within_budget(const Job& job);

  Context& home_;
  ContextState& state_;
  HostBudget budget_;
  Notes notes_;
  bool expects_cublas_ = false;
};

}  // namespace pivotry::core
