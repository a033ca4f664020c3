// From the barrier method's analysis and iterations to an answer.
#pragma once

#include <exception>
#include <optional>

#include "core/background.hpp"
#include "lp/approach.hpp"
#include "lp/barrier/analysis.hpp"

namespace pivotry::lp {

class Interior {
 public:
  /// The analysis looks for what is fastest on this processor.
  Interior(Approach& approach, const cost::Processor& processor, int threads);

  /// On other threads. What follows waits for it.
  void start_analysis();
  [[nodiscard]] bool has_started() const { return pending_ || analysis_ || failure_; }
  /// What a run would still take. It is infinite if the analysis finds no room, or meets a limit.
  [[nodiscard]] double seconds(const cost::Processor& processor);
  [[nodiscard]] double push_seconds(Index pushes);

  /// Call it inside the context's run(). It returns the simplex method's result, or else the status
  /// limit with a point in the record. It leaves the model to another method, by returning nothing,
  /// if it stalls, if a ray does not soon lead to a proof, if a limit comes before its first point,
  /// or if the analysis promises over `most_seconds`. It throws MemoryError if it cannot fit.
  std::optional<Result> run(Context& context, double most_seconds = kInfinity);

 private:
  template <class Analyse>
  void begin(bool is_short, Analyse analyse);
  template <class Work>
  void keep_failure(Work work);
  /// Null after a limit or a failure.
  [[nodiscard]] barrier::Analysis* await_analysis();
  [[nodiscard]] barrier::Analysis* improve_analysis(const cost::Processor& processor);

  Approach& approach_;
  cost::Processor processor_;
  int threads_;
  std::optional<core::Background<barrier::Analysis>> pending_;
  std::optional<barrier::Analysis> analysis_;
  /// The MemoryError that ended the analysis.
  std::exception_ptr failure_;
};

}  // namespace pivotry::lp
