// The reader of checkpoints, and the search that goes on from whatever it accepts.
#include <cstring>
#include <tuple>

#include "fuzz/parser.hpp"
#include "gf2/matrices.hpp"
#include "gf2/tuning.hpp"
#include "gf2/words.hpp"

namespace pivotry::fuzz {
namespace {

using gf2::Word;

gf2::NullspaceResult search(const gf2::NullspaceOptions& options) {
  static Context cpu(Device::cpu(), {.threads = 1});
  static const test::BitMatrix matrix = test::random_bit_matrix(130, 140, 6, 1);
  return gf2::nullspace(cpu, matrix.pattern(), options,
                        {.elimination_columns = 0, .most_runs = 2, .check_iterations = 1});
}

std::vector<std::string> checkpoints_of(gf2::Method method) {
  std::vector<std::string> saved;
  const auto save = [&](std::span<const std::byte> bytes) {
    saved.emplace_back(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  };
  std::ignore = search({.block_bits = 64, .save = save, .save_seconds = 0, .method = method});
  require(!saved.empty(), "a search saves");
  return saved;
}

// No mutation would get past the checksum, so the last word is replaced by the right one.
std::string sealed(std::string_view bytes) {
  std::string copy(bytes);
  Word sum = 0;
  for (std::size_t at = 0; at + sizeof(Word) <= copy.size(); at += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, &copy[at], sizeof(Word));
    if (at + sizeof(Word) == copy.size()) std::memcpy(&copy[at], &sum, sizeof(Word));
    sum = gf2::scramble(sum ^ word) + 1;
  }
  return copy;
}

}  // namespace

void add_checkpoint_parsers(Parsers& parsers) {
  for (const gf2::Method method : {gf2::Method::lanczos, gf2::Method::wiedemann}) {
    const auto resume = [method](std::string_view bytes) {
      const std::string checkpoint = sealed(bytes);
      const gf2::NullspaceResult result =
          search({.resume = std::as_bytes(std::span(checkpoint)), .method = method});
      require(result.check.passed || result.status != Status::ok, "an answer has its proof");
    };
    parsers.push_back(
        {std::string(to_string(method)) + "_checkpoint", resume, checkpoints_of(method)});
  }
}

}  // namespace pivotry::fuzz
