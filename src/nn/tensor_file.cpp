#include "nn/tensor_file.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "grince/base/files.h"

namespace grince {
namespace {

using Json = nlohmann::json;

struct Dtype {
  std::string_view name;
  at::ScalarType type;
};

// Widest first: written in this order, every tensor is aligned.
constexpr std::array<Dtype, 4> dtypes{
    {{"F64", at::kDouble}, {"I64", at::kLong}, {"F32", at::kFloat}, {"I32", at::kInt}}};

at::Tensor tensor_from(const void* bytes, at::IntArrayRef shape, at::ScalarType type) {
  at::Tensor tensor = at::empty(shape, type);
  if (tensor.numel() > 0) std::memcpy(tensor.mutable_data_ptr(), bytes, tensor.nbytes());
  return tensor;
}

/// `unclaimed` counts down the bytes of `data`, so that entries that overlap cannot multiply them.
at::Tensor read_entry(const std::string& name, const Json& entry, std::string_view data,
                      std::size_t& unclaimed) {
  const auto* dtype = std::ranges::find(dtypes, entry.at("dtype").get<std::string>(), &Dtype::name);
  if (dtype == dtypes.end()) fail("tensor '{}' has the type {}", name, entry.at("dtype").dump());
  const auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
  auto size = static_cast<double>(c10::elementSize(dtype->type));
  for (const std::int64_t extent : shape)
    size *= extent >= 0 && extent < (1LL << 31) ? static_cast<double>(extent) : NAN;
  if (begin > end || end > data.size() || size != static_cast<double>(end - begin) ||
      end - begin > unclaimed) {
    fail("tensor '{}' does not fit the file; is it cut short?", name);
  }
  unclaimed -= end - begin;
  return tensor_from(data.data() + begin, shape, dtype->type);
}

TensorFile parse(std::string_view bytes) {
  std::uint64_t header_size = 0;
  if (bytes.size() < sizeof header_size) fail("it is too short");
  std::memcpy(&header_size, bytes.data(), sizeof header_size);
  bytes.remove_prefix(sizeof header_size);
  if (header_size > bytes.size()) fail("its header does not fit the file");

  TensorFile file;
  const Json header = Json::parse(bytes.substr(0, header_size));
  const std::string_view data = bytes.substr(header_size);
  std::size_t unclaimed = data.size();
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      file.metadata = entry.get<Settings>();
    } else {
      file.tensors[name] = read_entry(name, entry, data, unclaimed);
    }
  }
  return file;
}

}  // namespace

TensorFile TensorFile::read(const std::filesystem::path& path) {
  const std::string bytes = read_file(path);
  try {
    TensorFile file = parse(bytes);
    file.origin = path.string();
    return file;
  } catch (const std::exception& error) {
    fail("{}: not a model in the safetensors format: {}", path.string(), error.what());
  }
}

void TensorFile::write(const std::filesystem::path& path) const {
  Json header{{"__metadata__", metadata}};
  std::string data;
  for (const auto& [dtype, type] : dtypes) {
    for (const auto& [name, tensor] : tensors) {
      if (tensor.scalar_type() != type) continue;
      const at::Tensor host = tensor.detach().cpu().contiguous();
      header[name] = {{"dtype", dtype},
                      {"shape", host.sizes().vec()},
                      {"data_offsets", {data.size(), data.size() + host.nbytes()}}};
      if (host.numel() > 0) data.append(static_cast<const char*>(host.const_data_ptr()), host.nbytes());
    }
  }
  TORCH_INTERNAL_ASSERT(header.size() == tensors.size() + 1, "a tensor has a type that is not stored");
  std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const std::uint64_t header_size = text.size();
  write_file(path,
             std::string(reinterpret_cast<const char*>(&header_size), sizeof header_size) + text + data);
}

const std::string& TensorFile::text(const std::string& key) const {
  const auto found = metadata.find(key);
  if (found == metadata.end()) fail("{}: the metadata lacks '{}'", origin, key);
  return found->second;
}

const at::Tensor& TensorFile::tensor(const std::string& name, at::ScalarType type) const {
  const auto found = tensors.find(name);
  if (found == tensors.end() || found->second.scalar_type() != type) {
    fail("{}: it lacks the {} tensor '{}'", origin, c10::toString(type), name);
  }
  return found->second;
}

void TensorFile::restore(const NamedTensors& targets) const {
  for (const auto& [name, target] : targets) {
    const at::Tensor& stored = tensor(name, target.scalar_type());
    if (stored.sizes() != target.sizes()) {
      fail("{}: tensor '{}' has the shape {}, expected {}", origin, name, c10::str(stored.sizes()),
           c10::str(target.sizes()));
    }
    target.detach().copy_(stored);
  }
}

Settings TensorFile::section(const std::string& prefix) const {
  Settings found;
  for (const auto& [key, value] : metadata) {
    if (key.starts_with(prefix)) found[key.substr(prefix.size())] = value;
  }
  return found;
}

void TensorFile::add_section(const std::string& prefix, const Settings& settings) {
  for (const auto& [key, value] : settings) metadata[prefix + key] = value;
}

void TensorFile::add_vector(const std::string& name, const void* values, std::int64_t count,
                            at::ScalarType type) {
  tensors[name] = tensor_from(values, {count}, type);
}

}  // namespace grince
