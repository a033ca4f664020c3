// pivotry info.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "pivotry/io/text.hpp"
#include "pivotry/system.hpp"
#include "shell/command.hpp"
#include "shell/text.hpp"

namespace pivotry::cli {
namespace {

// The most that `inv` takes, as a multiple of its matrix. `solve` and `det` hold two copies.
constexpr double kPeakOverMatrix = 1.15;

class Info final : public Command {
 public:
  Usage usage() override {
    return {.name = "info",
            .summary = "Show the devices, the BLAS and the largest matrices that fit",
            .example = "pivotry info --memory-limit 4GiB",
            .arguments = {dtype_argument("Show the limits for this type only", dtype_)}};
  }

  void run(const Options& options, Report& report) const override {
    const SystemInfo system = system_info();
    if (options.device) {
      report.device = Context(*options.device).device();  // Fails as a job on it would.
    } else {
      report.device = system.gpus.empty() ? Device::cpu() : Device::cuda();
    }
    const int threads = options.threads == 0 ? system.threads : options.threads;
    const BlasInfo& blas = system.blas;
    if (!blas.better_kernel.empty()) report.warn(blas.warning());

    std::vector<Row> rows = {
        {"version", std::string(version())},
        {"BLAS",
         fmt::format("{}, {} kernel, {} threading", blas.name, blas.kernel, blas.threading)},
        {"CUDA", system.cuda_version.empty() ? "not in this build" : system.cuda_version},
        {"cpu", fmt::format("{}, {}, {} available", io::count_of(threads, "thread", "threads"),
                            system.vector_instructions,
                            format_bytes(static_cast<double>(system.available_memory)))}};
    json::List devices = {json::Object{{"device", "cpu"},
                                       {"threads", threads},
                                       {"memory", static_cast<Index>(system.available_memory)},
                                       add_limits(system.available_memory, options, rows)}};
    for (const GpuInfo& gpu : system.gpus) {
      const std::string device = to_string(Device::cuda(gpu.index));
      rows.push_back({device, fmt::format("{}, sm_{}, {} multiprocessors, {}", gpu.name,
                                          gpu.compute_capability, gpu.multiprocessors,
                                          format_bytes(static_cast<double>(gpu.memory)))});
      // The command reads the matrix into host memory first.
      const std::size_t usable = std::min(gpu.memory, system.available_memory);
      devices.emplace_back(json::Object{{"device", device},
                                        {"name", gpu.name},
                                        {"compute_capability", gpu.compute_capability},
                                        {"multiprocessors", gpu.multiprocessors},
                                        {"memory", static_cast<Index>(gpu.memory)},
                                        add_limits(usable, options, rows)});
    }
    if (system.gpus.empty()) rows.push_back({"GPU", "none: " + system.why_no_gpu});

    report.answer = format_rows(rows);
    report.fields = {
        {"version", std::string(version())},
        {"vector_instructions", system.vector_instructions},
        {"blas",
         json::Object{{"name", blas.name}, {"kernel", blas.kernel}, {"threading", blas.threading}}},
        {"cuda_version", text_or_null(system.cuda_version)},
        {"why_no_gpu", text_or_null(system.why_no_gpu)},
        {"devices", devices}};
  }

 private:
  static json::Value text_or_null(const std::string& text) {
    return text.empty() ? json::Value(nullptr) : text;
  }

  // Adds a row of the largest orders that `inv` can take in `memory`, and returns them for JSON.
  json::Field add_limits(std::size_t memory, const Options& options, std::vector<Row>& rows) const {
    if (options.memory_limit != 0) memory = std::min(memory, options.memory_limit);
    const double matrix_bytes = static_cast<double>(memory) / kPeakOverMatrix;
    json::Object orders;
    std::string text;
    for (const io::Dtype dtype :
         {io::Dtype::f32, io::Dtype::f64, io::Dtype::c64, io::Dtype::c128}) {
      if (dtype_ && dtype != *dtype_) continue;
      const auto n =
          static_cast<Index>(std::sqrt(matrix_bytes / static_cast<double>(bytes_of(dtype))));
      orders.push_back({std::string(to_string(dtype)), n});
      text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", n, to_string(dtype));
    }
    rows.push_back({"", "inverts up to about n = " + text});
    return {"largest_n", orders};
  }

  std::optional<io::Dtype> dtype_;
};

}  // namespace

void add_info_command(Commands& commands) {
  commands.push_back(std::make_unique<Info>());
}

}  // namespace pivotry::cli
