// The module pivotry._native. It is private: the package around it converts arguments and results.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string_view.h>
#include <omp.h>

#include <exception>
#include <string>
#include <string_view>

#include "bindings.hpp"
#include "call.hpp"
#include "pivotry/system.hpp"

namespace pivotry::python {
namespace {

// A message may quote a file's bytes, which need not be UTF-8.
void raise(PyObject* type, const std::string& message) {
  const auto text = nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
  if (text.is_valid()) PyErr_SetObject(type, text.ptr());
}

void translate(const std::exception_ptr& thrown, void* device_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const DeviceError& error) {
    raise(static_cast<PyObject*>(device_error), error.what());
  } catch (const MemoryError& error) {
    raise(PyExc_MemoryError, error.what());
  } catch (const OutputError& error) {
    raise(PyExc_OSError, error.what());
  } catch (const Error& error) {
    raise(PyExc_ValueError, error.what());
  }
}

void bind_errors(nb::module_& module) {
  PyObject* const device_error = PyErr_NewExceptionWithDoc(
      "pivotry.DeviceError", "The GPU is missing, or a call to it failed.", PyExc_RuntimeError,
      nullptr);
  if (device_error == nullptr) throw nb::python_error();
  module.attr("DeviceError") = nb::handle(device_error);
  nb::register_exception_translator(translate, device_error);
}

void bind_runtime(nb::module_& module) {
  module.attr("version") = nb::cast(version());
  module.attr("cublas_name") = PIVOTRY_CUBLAS_NAME;
  module.def("cuda_device_count", cuda_device_count, nb::call_guard<Unlocked>());
  module.def("stop_other_threads", Unlocked::stop_other_threads);
  module.def("forget_other_threads", Unlocked::forget_other_threads);
  module.def("release_idle_contexts", Call::release_idle);
  module.def("release_threads", [] { omp_pause_resource_all(omp_pause_soft); });
  module.def("require_host_memory",
             [](std::string_view what, double bytes) { HostBudget().require(what, bytes); });
}

void bind_all(nb::module_& module) {
  nb::set_leak_warnings(false);  // A user's matrices may well outlive the module.
  bind_errors(module);
  bind_runtime(module);
  bind_dense(module);
  bind_paths(module);
  bind_products(module);
  bind_nullspace(module);
  bind_elimination(module);
  bind_lp(module);
  bind_lp_batch(module);
  bind_lp_solver(module);
  bind_lp_explain(module);
  bind_readers(module);
}

}  // namespace
}  // namespace pivotry::python

NB_MODULE(_native, module) {  // NOLINT: the macro's own names and parameters.
  pivotry::python::bind_all(module);
}
