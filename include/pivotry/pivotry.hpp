// The whole public interface.
#pragma once

#include "pivotry/batched.hpp"
#include "pivotry/context.hpp"
#include "pivotry/dense.hpp"
#include "pivotry/error.hpp"
#include "pivotry/paths.hpp"
#include "pivotry/status.hpp"
#include "pivotry/view.hpp"
