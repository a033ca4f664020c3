#include "shell/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "pivotry/error.hpp"

namespace pivotry::cli {

Argument input_argument(std::string name, std::string help, std::string& path) {
  return {std::move(name), "FILE", std::move(help), [&](const std::string& text) { path = text; }};
}

Argument flag_argument(std::string name, std::string help, bool& is_set) {
  return {std::move(name), "", std::move(help), [&](const std::string&) { is_set = true; }};
}

Argument switch_argument(std::string name, std::string help, std::optional<bool>& choice,
                         bool value) {
  return {std::move(name), "", std::move(help), [&choice, value](const std::string&) {
            if (std::exchange(choice, value) == !value)
              throw UsageError("its opposite is given too");
          }};
}

Argument text_argument(std::string name, std::string value_name, std::string help,
                       std::optional<std::string>& value) {
  return {std::move(name), std::move(value_name), std::move(help),
          [&](const std::string& text) { value = text; }};
}

Argument choice_argument(std::string name, std::vector<std::string_view> choices, std::string help,
                         std::function<void(std::size_t)> store) {
  return {std::move(name), fmt::format("{}", fmt::join(choices, "|")), std::move(help),
          [choices, store = std::move(store)](const std::string& text) {
            store(parse_choice(text, choices));
          }};
}

Argument dtype_argument(std::string help, std::optional<io::Dtype>& dtype) {
  return {"--dtype", "f32|f64|c64|c128", std::move(help),
          [&](const std::string& text) { dtype = parse_dtype(text); }};
}

Argument seed_argument(const std::string& what, std::uint64_t& seed) {
  return {"--seed", "N", "Seeds " + what + " (default 0)",
          [&](const std::string& text) { seed = parse_seed(text); }};
}

Argument no_check_argument(bool& skips_check) {
  return flag_argument("--no-check", "Do not check the answer", skips_check);
}

std::vector<Argument> shared_arguments(Options& options) {
  return {{"--device", "auto|cpu|cuda[:N]", "Where to run (default auto: a GPU for large jobs)",
           [&](const std::string& text) { options.device = parse_device(text); }},
          {"--threads", "N", "CPU threads (default: one for each core)",
           [&](const std::string& text) { options.threads = parse_threads(text); }},
          {"--memory-limit", "SIZE", "Refuse a job that needs more, such as 512M or 4GiB",
           [&](const std::string& text) { options.memory_limit = parse_size(text); }},
          flag_argument("--json", "Print the outcome as one JSON object", options.json),
          flag_argument("--quiet", "Print no summary and no progress", options.quiet)};
}

}  // namespace pivotry::cli
