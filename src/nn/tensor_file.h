#pragma once

#include <ATen/core/Tensor.h>

#include <filesystem>
#include <map>
#include <string>

#include "grince/base/settings.h"

namespace grince {

using NamedTensors = std::map<std::string, at::Tensor>;

/// The contents of a safetensors file.
struct TensorFile {
  NamedTensors tensors;
  Settings metadata;
  std::string origin = {};  ///< names the file in errors

  static TensorFile read(const std::filesystem::path& path);

  /// Equal contents give equal bytes.
  void write(const std::filesystem::path& path) const;

  /// These throw if the entry is missing, or is not as asked.
  [[nodiscard]] const std::string& text(const std::string& key) const;
  [[nodiscard]] const at::Tensor& tensor(const std::string& name, at::ScalarType type) const;

  /// Copies the tensor of each name into its target, whose shape it must have.
  void restore(const NamedTensors& targets) const;

  /// The metadata under `prefix`, without it.
  [[nodiscard]] Settings section(const std::string& prefix) const;
  void add_section(const std::string& prefix, const Settings& settings);

  template <class T>
  [[nodiscard]] std::vector<T> values(const std::string& name) const {
    const at::Tensor& found = tensor(name, c10::CppTypeToScalarType<T>::value);
    return {found.const_data_ptr<T>(), found.const_data_ptr<T>() + found.numel()};
  }

  template <class T>
  void add_values(const std::string& name, const std::vector<T>& values) {
    add_vector(name, values.data(), std::ssize(values), c10::CppTypeToScalarType<T>::value);
  }

 private:
  void add_vector(const std::string& name, const void* values, std::int64_t count, at::ScalarType type);
};

}  // namespace grince
