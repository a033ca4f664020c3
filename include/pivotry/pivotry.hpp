// The whole library. The header-only pivotry/tiny.hpp stands apart.
#pragma once

#include "pivotry/batched.hpp"
#include "pivotry/context.hpp"
#include "pivotry/dense.hpp"
#include "pivotry/error.hpp"
#include "pivotry/gf2.hpp"
#include "pivotry/lp.hpp"
#include "pivotry/paths.hpp"
#include "pivotry/pattern.hpp"
#include "pivotry/sparse.hpp"
#include "pivotry/status.hpp"
#include "pivotry/view.hpp"
