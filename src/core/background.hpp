// Work on a thread of its own, which the caller need not wait for.
#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <system_error>
#include <thread>

namespace pivotry::core {

/// For a library's call that cannot be interrupted. The work may outlive this object, so it must
/// own all that it uses. It is given a flag that is set once its result is unwanted.
template <class T>
class Background {
 public:
  template <class Work>
  explicit Background(Work work) {
    const auto task = std::make_shared<std::packaged_task<T()>>(
        [work = std::move(work), flag = is_unwanted_] { return work(*flag); });
    result_ = task->get_future().share();
    try {
      thread_ = std::thread([task] { (*task)(); });
    } catch (const std::system_error&) {
      (*task)();
    }
  }
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() {
    *is_unwanted_ = true;
    if (thread_.joinable()) thread_.detach();
  }

  /// The result or its exception. Returns nothing as soon as gives_up() is true.
  template <class GivesUp>
  std::optional<T> take(GivesUp gives_up) {
    while (result_.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
      if (gives_up()) return std::nullopt;
    }
    if (thread_.joinable()) thread_.join();
    return result_.get();
  }

 private:
  std::shared_ptr<std::atomic<bool>> is_unwanted_ = std::make_shared<std::atomic<bool>>();
  std::shared_future<T> result_;
  std::thread thread_;
};

}  // namespace pivotry::core
