#pragma once

#include <torch/csrc/autograd/custom_function.h>

#include <utility>

namespace grince::ops {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Carries any C++ value from an operation's forward pass to its backward pass.
template <class T>
struct Saved : torch::CustomClassHolder {
  explicit Saved(T saved) : value(std::move(saved)) {}

  static void put(AutogradContext* context, T saved) {
    context->saved_data["state"] = c10::IValue::make_capsule(c10::make_intrusive<Saved>(std::move(saved)));
  }

  static T& get(AutogradContext* context) {
    return static_cast<Saved*>(context->saved_data.at("state").toCapsule().get())->value;
  }

  T value;
};

}  // namespace grince::ops
