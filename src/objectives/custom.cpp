#include <ATen/core/Tensor.h>

#include "base/fail.h"
#include "grince/objectives/objectives.h"

namespace grince {

at::Tensor CustomObjective::operator()(const at::Tensor& anchors, const at::Tensor& views) const {
  const at::Tensor value = loss(anchors, views);
  require(value.defined() && value.numel() == 1, "objective '{}' must return one number", name);
  return value.reshape({});
}

}  // namespace grince
