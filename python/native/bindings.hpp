// The parts of the module pivotry._native, whose signatures are in _native.pyi.
#pragma once

#include <nanobind/nanobind.h>

namespace pivotry::python {

void bind_dense(nanobind::module_& module);
void bind_paths(nanobind::module_& module);
void bind_products(nanobind::module_& module);
void bind_nullspace(nanobind::module_& module);
void bind_elimination(nanobind::module_& module);
void bind_lp(nanobind::module_& module);
void bind_lp_batch(nanobind::module_& module);
void bind_lp_solver(nanobind::module_& module);
void bind_lp_explain(nanobind::module_& module);
void bind_readers(nanobind::module_& module);

}  // namespace pivotry::python
