// Null spaces with their checkpoints in files. docs/gf2.md has the format.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pivotry/gf2.hpp"
#include "pivotry/io/paged_array.hpp"

namespace pivotry::io {

struct CheckpointOptions {
  /// The run is saved here, and goes on from here if the file exists. Empty for no file.
  std::string path = {};
  /// A folder whose files named *.ckpt hold sequences of block Wiedemann. They stay as they are.
  std::string gather = {};
  /// The most bytes that reading a file may take. Zero allows whatever is free.
  std::size_t memory_limit = 0;
  /// Called once the run has accepted the file's checkpoint.
  std::function<void()> on_resume = {};
};

class OwnedFile;

/// The files of one search for null vectors. It keeps the checkpoint locked while it lives. With or
/// without a lock, it replaces and removes only what its own run resumed from or saved: if
/// another's file takes the name, the run warns and saves under a new one.
class Checkpoints {
 public:
  /// Reads them. Throws UsageError if the file could not be written or another job has it, and
  /// InputError if there is nothing to gather.
  explicit Checkpoints(CheckpointOptions options);
  Checkpoints(Checkpoints&&) noexcept;
  Checkpoints& operator=(Checkpoints&&) noexcept;
  ~Checkpoints();

  /// Throws UsageError if `path`, which is to be written as `what`, holds any job's checkpoint or
  /// would become a gathered one.
  void require_apart(std::string_view what, const std::string& path) const;

  /// Where the run is saved, or nothing.
  [[nodiscard]] std::string path() const;

  /// Whether the file held a run to go on from.
  [[nodiscard]] bool resumes() const { return found_.size() > 0; }

  /// gf2::nullspace(), with `save`, `resume` and `gathered` supplied. A failed save is only a
  /// warning, since the run may still end well, unless the checkpoint is the run's result.
  gf2::NullspaceResult nullspace(Context& context, const SparsePattern& pattern,
                                 gf2::NullspaceOptions options = {});

  /// For a run that stopped early: what there is to go on from.
  [[nodiscard]] std::string advice() const;

  /// Removes the file of a search that has ended, once its answer is safe. Returns a warning if it
  /// cannot.
  [[nodiscard]] std::vector<Warning> remove() const;

 private:
  void load();
  void require_ungathered(std::string_view what, const std::string& path) const;
  void save(std::span<const std::byte> bytes, const std::function<void(std::string)>& warn);

  CheckpointOptions options_;
  std::unique_ptr<OwnedFile> file_;
  PagedArray<std::byte> found_;
  std::vector<std::string> gathered_paths_;
  std::vector<PagedArray<std::byte>> gathered_;
  bool was_empty_ = false;
  bool has_saved_ = false;
  bool has_ended_ = false;
  bool last_save_failed_ = false;
};

}  // namespace pivotry::io
