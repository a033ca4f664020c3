#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/placement.hpp"
#include "gf2/wiedemann/state.hpp"
#include "io/stream/output_file.hpp"
#include "io/stream/whole_file.hpp"
#include "pivotry/error.hpp"
#include "pivotry/io/checkpoint.hpp"
#include "pivotry/io/text.hpp"

namespace pivotry::io {
namespace {

namespace fs = std::filesystem;

bool is_gathered(const fs::path& path) {
  return path.extension() == ".ckpt";
}

PagedArray<std::byte> read(const std::string& path, std::size_t memory_limit) {
  InputStream stream({path, memory_limit});
  return read_whole<std::byte>(stream);
}

std::vector<std::string> list_gathered(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    if (is_gathered(entry.path())) paths.push_back(entry.path());
  }
  if (error)
    throw InputError(fmt::format("cannot list {}: {}", printable(folder), error.message()));
  if (paths.empty()) throw InputError(printable(folder) + " has no .ckpt file to gather");
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

Checkpoints::Checkpoints(CheckpointOptions options) : options_(std::move(options)) {
  const std::string& path = options_.path;
  if (!path.empty()) {
    if (is_written_in_place(path) || fs::is_directory(path)) {
      throw UsageError(
          fmt::format("a checkpoint needs an ordinary file, and {} is not one", printable(path)));
    }
    require_writable(path);
    if (fs::exists(path)) found_ = read(path, options_.memory_limit);
    was_empty_ = fs::exists(path) && !resumes();
  }
  if (options_.gather.empty()) return;
  gathered_paths_ = list_gathered(options_.gather);
  for (const std::string& file : gathered_paths_)
    gathered_.push_back(read(file, options_.memory_limit));
  if (!path.empty()) require_apart("the checkpoint", path);
}

void Checkpoints::require_apart(std::string_view what, const std::string& path) const {
  if (options_.gather.empty()) return;
  const auto is_it = [&](const std::string& other) { return name_one_file(path, other); };
  const std::string in_folder =
      fmt::format("{}/{}", options_.gather, fs::path(path).filename().string());
  if (std::ranges::any_of(gathered_paths_, is_it) || (is_gathered(in_folder) && is_it(in_folder))) {
    throw UsageError(fmt::format("{} may not name a .ckpt file in {}, where they are gathered",
                                 what, printable(options_.gather)));
  }
}

gf2::NullspaceResult Checkpoints::nullspace(Context& context, const SparsePattern& pattern,
                                            gf2::NullspaceOptions options) {
  core::Placement placement(context);
  const auto warn = [&](std::string text) {
    placement.warn(Warning::Kind::checkpoint, std::move(text));
  };
  // An earlier call may have saved a later one.
  if (has_saved_)
    found_ = fs::exists(options_.path) ? read(options_.path, options_.memory_limit)
                                       : PagedArray<std::byte>();
  if (std::exchange(was_empty_, false))
    warn(printable(options_.path) + " is empty, so the run starts from the beginning");
  if (!options_.path.empty()) {
    options.resume = found_.span();
    options.save = [&](std::span<const std::byte> bytes) { save(bytes, warn); };
  }
  for (const PagedArray<std::byte>& file : gathered_) options.gathered.push_back(file.span());
  // Progress shows that the run has accepted the checkpoint.
  options.progress = [notice = resumes() ? options_.on_resume : nullptr,
                      progress = std::move(options.progress)](double fraction) mutable {
    if (notice) std::exchange(notice, nullptr)();
    return !progress || progress(fraction);
  };

  gf2::NullspaceResult result;
  try {
    result = gf2::nullspace(context, pattern, options);
  } catch (const InputError& error) {
    name_culprit(error.what());
  }
  if (result.status == Status::limit && last_save_failed_) {
    throw OutputError("the finished sequence could not be saved in " + printable(options_.path));
  }
  const std::vector<Warning> own = placement.finish().warnings;
  result.notes.warnings.insert(result.notes.warnings.begin(), own.begin(), own.end());
  return result;
}

void Checkpoints::save(std::span<const std::byte> bytes,
                       const std::function<void(std::string)>& warn) {
  try {
    OutputFile file(options_.path);
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    file.commit_durably();
    has_saved_ = true;
    last_save_failed_ = false;
  } catch (const OutputError& error) {
    if (!std::exchange(last_save_failed_, true))
      warn(fmt::format("no checkpoint was saved: {}", error.what()));
  }
}

void Checkpoints::name_culprit(std::string_view message) const {
  for (Index at = 0; at < std::ssize(gathered_paths_); ++at) {
    const std::string label = gf2::wiedemann::gathered_label(at);
    if (!message.starts_with(label)) continue;
    throw InputError(
        fmt::format("{}: {}", printable(gathered_paths_[at]), message.substr(label.size())));
  }
  if (!resumes()) throw InputError(std::string(message));
  throw InputError(
      fmt::format("{}: {}; to start afresh, name another file", printable(options_.path), message));
}

std::string Checkpoints::advice() const {
  if (!has_saved_ && !resumes()) return "no checkpoint was saved";
  return fmt::format("the same command goes on from the {}checkpoint in {}",
                     last_save_failed_ ? "earlier " : "", printable(options_.path));
}

std::vector<Warning> Checkpoints::remove() const {
  if (options_.path.empty()) return {};
  // Saving follows a symbolic link, so this does too.
  std::error_code error;
  const fs::path target = fs::weakly_canonical(options_.path, error);
  if (!error && fs::is_regular_file(target)) fs::remove(target, error);
  if (!error) return {};
  return {{Warning::Kind::checkpoint,
           fmt::format("cannot remove {}: {}", printable(options_.path), error.message())}};
}

}  // namespace pivotry::io
