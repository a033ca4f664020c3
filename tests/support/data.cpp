#include "support/data.hpp"

#include <cstdlib>
#include <stdexcept>

namespace pivotry::test {
namespace {

namespace fs = std::filesystem;

struct Folder {
  Folder() {
    std::string name = fs::temp_directory_path() / "pivotry-data-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("could not make " + name);
    path = name;
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

std::string for_shell(const fs::path& path) {
  std::string text = "'";
  for (const char c : path.string()) text += c == '\'' ? "'\\''" : std::string(1, c);
  return text + "'";
}

}  // namespace

fs::path data_path(const std::string& relative) {
  const char* const folder = std::getenv("PIVOTRY_TEST_DATA");
  return fs::path(folder != nullptr ? folder : PIVOTRY_SOURCE_DIR "/../shared/data") / relative;
}

fs::path existing_data_path(const std::string& relative) {
  fs::path path = data_path(relative);
  if (fs::exists(path)) return path;
  throw std::runtime_error(path.string() + " is missing; set PIVOTRY_TEST_DATA");
}

fs::path unpacked(const std::string& relative) {
  static const Folder folder;
  fs::path copy = folder.path / fs::path(relative).filename();
  if (fs::exists(copy)) return copy;
  const std::string command =
      "xz -dc " + for_shell(existing_data_path(relative + ".xz")) + " > " + for_shell(copy);
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (std::system(command.c_str()) != 0) throw std::runtime_error("failed: " + command);
  return copy;
}

}  // namespace pivotry::test
