// pivotry_fuzz PARSER CORPUS [LIBFUZZER FLAGS...]. With no arguments it lists the parsers.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "fuzz/parser.hpp"
#include "io/text/text.hpp"
#include "pivotry/error.hpp"

namespace pivotry::fuzz {
namespace {

Parser chosen;
std::filesystem::path scratch;  // Beside the corpus.

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::filesystem::remove(path);  // A file system may flush one that is cut short and rewritten.
  std::ofstream(path, std::ios::binary) << bytes;
}

Parsers all_parsers() {
  Parsers parsers;
  add_matrix_parsers(parsers);
  add_graph_parsers(parsers);
  add_program_parsers(parsers);
  add_checkpoint_parsers(parsers);
  return parsers;
}

void choose(std::string_view name, const std::filesystem::path& corpus) {
  const Parsers parsers = all_parsers();
  const auto found = std::ranges::find(parsers, name, &Parser::name);
  if (found == parsers.end()) {
    for (const Parser& parser : parsers) fmt::print("{}\n", parser.name);
    std::exit(name.empty() ? 0 : 2);
  }
  chosen = *found;
  scratch = corpus.string() + "-input";
  std::filesystem::create_directories(corpus);
  for (std::size_t at = 0; at < chosen.seeds.size(); ++at) {
    chosen.read(chosen.seeds[at]);  // A seed that is refused would reach little of the parser.
    write_file(corpus / fmt::format("seed-{}", at), chosen.seeds[at]);
  }
}

void require_harmless(std::string_view message) {
  require(!message.empty() && io::printable(message) == message, "a message is printable");
}

void try_input(std::string_view bytes) {
  try {
    chosen.read(bytes);
  } catch (const InputError& error) {
    require_harmless(error.what());
  } catch (const MemoryError& error) {
    require_harmless(error.what());
  }
}

}  // namespace

decltype(Parser::read) from_file(const std::string& ending,
                                 const std::function<void(const std::string&, std::size_t)>& read) {
  return [ending, read](std::string_view bytes) {
    const std::string path = scratch.string() + ending;
    write_file(path, bytes);
    read(path, bytes.size());
  };
}

}  // namespace pivotry::fuzz

// NOLINTBEGIN(*-identifier-naming, *-non-const-parameter): libFuzzer fixes these.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  char** const words = *argv;
  pivotry::fuzz::choose(*argc > 2 ? words[1] : "", *argc > 2 ? words[2] : "");
  words[1] = words[0];
  --*argc;
  ++*argv;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  pivotry::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(*-identifier-naming, *-non-const-parameter)
