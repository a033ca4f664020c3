#include "lp/real_models.hpp"

#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

#include "pivotry/io/lp.hpp"
#include "support/data.hpp"

namespace pivotry::test {
namespace {

// A line of expected.csv, by its headings.
using Record = std::map<std::string, std::string>;

std::vector<Record> read_table(const std::filesystem::path& path) {
  const auto cells_of = [](const std::string& line) {
    std::istringstream stream(line.substr(0, line.find('\r')));
    std::vector<std::string> cells;
    for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
    return cells;
  };
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  const std::vector<std::string> headings = cells_of(line);
  std::vector<Record> records;
  while (std::getline(file, line)) {
    Record& record = records.emplace_back();
    const std::vector<std::string> cells = cells_of(line);
    for (std::size_t at = 0; at < cells.size(); ++at) record[headings.at(at)] = cells[at];
  }
  return records;
}

}  // namespace

std::filesystem::path RealModel::path() const {
  return data_path(folder + "/" + name + ".mps.gz");
}

io::LinearProgram RealModel::read() const {
  // The infeasible greenbea has two sets of bounds.
  return io::read_linear_program(path().string(), {.sets = "first"});
}

std::vector<RealModel> real_models(const std::string& folder) {
  std::vector<RealModel> models;
  for (Record& record : read_table(existing_data_path(folder + "/expected.csv"))) {
    const std::string& exact = record["exact_objective"];
    const std::string& stated = exact.empty() ? record["objective"] : exact;
    models.push_back({folder, record["name"], std::stoll(record["rows"]), record["status"],
                      stated.empty() ? 0 : std::stod(stated)});
  }
  return models;
}

RealModel netlib_model(const std::string& name) {
  for (const RealModel& model : real_models("lp/netlib")) {
    if (model.name == name) return model;
  }
  throw std::runtime_error("lp/netlib/expected.csv does not list " + name);
}

}  // namespace pivotry::test
