// Each form of basis on models of many sizes and densities, to find where one overtakes another.
#include <fmt/format.h>

#include <array>

#include "duel.hpp"
#include "lp/known_sparse.hpp"
#include "lp/real_models.hpp"
#include "lp_timing.hpp"

namespace pivotry::bench {
namespace {

// A form that takes longer has lost, and its time for a pivot still says by about how much.
constexpr double kMostSeconds = 3;

constexpr std::array<Index, 6> kRows = {100, 250, 500, 1000, 2000, 4000};
constexpr std::array<Index, 7> kEntriesPerThousand = {2, 5, 10, 20, 50, 100, 200};
// From 25 rows to 6071, with bases that stay sparse and bases that fill in.
constexpr std::array kNetlibModels = {
    "fit2d",  "e226",    "d6cube",   "grow22", "fit1p",    "25fv47", "qap8", "truss", "pilot",
    "degen3", "pilot87", "jendrec1", "d2q06c", "greenbea", "pds-02", "lp22", "dfl001"};
// From those that the sparse basis wins to those that it loses by most.
constexpr std::array kPresolvedModels = {"ken-11", "pds-10", "25fv47", "dfl001",
                                         "truss",  "lp22",   "pilot87"};

struct Form {
  const char* name;
  Device device;
  lp::BasisForm form;
};

// There is no presolve, so that the shape reported is the one that the basis meets.
void report_form(benchmark::State& state, const Form& form, const io::LinearProgram& program,
                 double optimum) {
  Context context(form.device);
  const LpTiming timing =
      report_lp(state, context, program.model(), optimum,
                {.time_limit_seconds = kMostSeconds, .basis_form = form.form, .presolve = false});
  state.counters["rows"] = static_cast<double>(program.rows());
  state.counters["columns"] = static_cast<double>(program.columns());
  state.counters["nonzeros"] = static_cast<double>(program.values.size());
  state.counters["finished"] = timing.reached_limit ? 0 : 1;
}

void add_random_case(const Form& form, Index rows, Index per_thousand) {
  const Index per_column = rows * per_thousand / 1000;
  if (per_column < 2) return;  // The rows would not be coupled at all.
  const double percent = 100 * static_cast<double>(per_column) / static_cast<double>(rows);
  add_case(fmt::format("lp/forms/random/{}x{}/{:g}%/{}", rows, 2 * rows, percent, form.name), 1,
           [=](auto& state) {
             const test::KnownSparse known = test::known_sparse(rows, per_column);
             report_form(state, form, known.program, known.answer.objective);
           });
}

void add_netlib_case(const Form& form, const char* name) {
  add_case(fmt::format("lp/forms/netlib/{}/{}", name, form.name), 1, [=](auto& state) {
    const test::RealModel model = test::netlib_model(name);
    report_form(state, form, model.read(), model.objective);
  });
}

// As a user's call runs: with presolve, and to the end.
void add_presolved_case(const Form& form, const char* name) {
  add_case(fmt::format("lp/forms/presolved/{}/{}", name, form.name), 1, [=](auto& state) {
    const test::RealModel model = test::netlib_model(name);
    Context context(form.device);
    report_lp(state, context, model.read().model(), model.objective, {.basis_form = form.form});
  });
}

}  // namespace

void add_lp_form_cases() {
  std::vector<Form> forms = {{"sparse_cpu", Device::cpu(), lp::BasisForm::sparse},
                             {"dense_cpu", Device::cpu(), lp::BasisForm::dense}};
  if (cuda_device_count() > 0) forms.push_back({"dense_gpu", Device::cuda(), lp::BasisForm::dense});
  for (const Index rows : kRows) {
    for (const Index per_thousand : kEntriesPerThousand) {
      for (const Form& form : forms) add_random_case(form, rows, per_thousand);
    }
  }
  for (const char* name : kNetlibModels) {
    for (const Form& form : forms) add_netlib_case(form, name);
  }
  if (cuda_device_count() > 0) {
    forms.push_back({"automatic_gpu", Device::cuda(), lp::BasisForm::automatic});
  }
  for (const char* name : kPresolvedModels) {
    for (const Form& form : forms) {
      // On the CPU a dense inverse of the largest would take minutes.
      if (form.device.is_cuda() || form.form == lp::BasisForm::sparse) {
        add_presolved_case(form, name);
      }
    }
  }
}

}  // namespace pivotry::bench
