#pragma once

// All of grince but its Boost.Graph adaptor, which is "grince/graph/boost.h". No LibTorch header is included.

#include "grince/augment/augment.h"
#include "grince/datasets/arrays.h"
#include "grince/datasets/load.h"
#include "grince/datasets/splits.h"
#include "grince/datasets/synthetic.h"
#include "grince/eval/cross_validation.h"
#include "grince/experiments/benchmark.h"
#include "grince/graph/dataset.h"
#include "grince/nn/model.h"
#include "grince/nn/runtime.h"
#include "grince/objectives/objectives.h"
#include "grince/report/report.h"
#include "grince/train/pretrain.h"
