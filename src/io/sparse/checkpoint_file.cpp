#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/placement.hpp"
#include "gf2/wiedemann/state.hpp"
#include "io/stream/output_file.hpp"
#include "io/stream/owned_file.hpp"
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

bool holds_checkpoint(const std::string& path) {
  std::error_code ignored;
  if (is_written_in_place(path) || !fs::is_regular_file(path, ignored)) return false;
  try {
    return InputStream(path).peek(gf2::kCheckpointMark.size()) == gf2::kCheckpointMark;
  } catch (const InputError&) {
    return false;
  }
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
  if (!options_.gather.empty()) gathered_paths_ = list_gathered(options_.gather);
  if (const std::string& path = options_.path; !path.empty()) {
    if (is_written_in_place(path) || fs::is_directory(path)) {
      throw UsageError(
          fmt::format("a checkpoint needs an ordinary file, and {} is not one", printable(path)));
    }
    require_writable(path);
    require_ungathered("the checkpoint", path);
    file_ = std::make_unique<OwnedFile>(path);
    load();
  }
  for (const std::string& file : gathered_paths_)
    gathered_.push_back(read(file, options_.memory_limit));
}

Checkpoints::Checkpoints(Checkpoints&&) noexcept = default;
Checkpoints& Checkpoints::operator=(Checkpoints&&) noexcept = default;
Checkpoints::~Checkpoints() = default;

std::string Checkpoints::path() const {
  return file_ ? file_->path() : "";
}

void Checkpoints::load() {
  const bool exists = fs::exists(path());
  found_ = exists ? read(path(), options_.memory_limit) : PagedArray<std::byte>();
  was_empty_ = exists && !resumes();
}

void Checkpoints::require_apart(std::string_view what, const std::string& path) const {
  require_ungathered(what, path);
  if (holds_checkpoint(path))
    throw UsageError(fmt::format("{} {} would replace a checkpoint", what, printable(path)));
}

void Checkpoints::require_ungathered(std::string_view what, const std::string& path) const {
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
  // An earlier call may have saved a later checkpoint, or ended and had its own removed.
  if (std::exchange(has_ended_, false) || has_saved_) load();
  if (std::exchange(was_empty_, false))
    warn(printable(path()) + " is empty, so the run starts from the beginning");
  if (file_) {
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
  } catch (const gf2::wiedemann::GatheredError& error) {
    // The caller's own come before those of the folder.
    const Index file = error.number - (std::ssize(options.gathered) - std::ssize(gathered_));
    if (file < 0) throw;
    throw InputError(fmt::format("{}: {}", printable(gathered_paths_[file]), error.cause.what()));
  } catch (const InputError& error) {
    if (!resumes()) throw;
    throw InputError(
        fmt::format("{}: {}; to start afresh, name another file", printable(path()), error.what()));
  }
  if (result.status == Status::limit && last_save_failed_) {
    throw OutputError("the finished sequence could not be saved in " + printable(path()));
  }
  has_ended_ = file_ && (result.status == Status::ok || result.status == Status::no_dependency);
  const std::vector<Warning> own = placement.finish().warnings;
  result.notes.warnings.insert(result.notes.warnings.begin(), own.begin(), own.end());
  return result;
}

void Checkpoints::save(std::span<const std::byte> bytes,
                       const std::function<void(std::string)>& warn) {
  const std::string before = path();
  try {
    file_->replace({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    has_saved_ = true;
    last_save_failed_ = false;
  } catch (const OutputError& error) {
    if (!std::exchange(last_save_failed_, true))
      warn(fmt::format("no checkpoint was saved: {}", error.what()));
  }
  if (path() == before) return;
  warn(fmt::format("something else has written {}, so this run is saved in {} from now on",
                   printable(before), printable(path())));
}

std::string Checkpoints::advice() const {
  if (!has_saved_ && !resumes()) return "no checkpoint was saved";
  return fmt::format("{} goes on from the {}checkpoint in {}",
                     path() == options_.path ? "the same command" : "a run that names it",
                     last_save_failed_ ? "earlier " : "", printable(path()));
}

std::vector<Warning> Checkpoints::remove() const {
  if (!has_ended_) return {};
  const std::error_code error = file_->remove();
  if (!error) return {};
  return {{Warning::Kind::checkpoint,
           fmt::format("cannot remove {}: {}", printable(path()), error.message())}};
}

}  // namespace pivotry::io
