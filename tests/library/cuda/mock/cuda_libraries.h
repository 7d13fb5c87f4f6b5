/**
 * \file cuda_libraries.h
 * \brief Takes the place of each header of Thrust, and of upstream's headers that need nvcc.
 */
#pragma once

#include "algorithms.h"
#include "elementwise.h"
#include "iterators.h"
#include "runtime.h"
#include "vectors.h"
