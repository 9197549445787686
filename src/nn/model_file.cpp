#include "nn/model_state.h"
#include "nn/options.h"

namespace grince {
namespace {

constexpr int format_version = 1;

EncoderOptions encoder_options(const Settings& settings) {
  const auto table = encoder_option_table();
  Settings own = table.describe({});
  for (auto& [name, value] : own) {
    if (!settings.contains(name)) fail("the option '{}' is missing", name);
    value = settings.at(name);
  }
  return table.apply({}, own);
}

std::string label_column(Index column) { return fmt::format("features.labels{}", column); }

void check_format(const TensorFile& file) {
  if (!file.metadata.contains("format") || file.text("format") != "grince")
    fail("{}: not a grince model", file.origin);
  if (parse_number<int>(file.text("format_version")) != format_version) {
    fail("{}: it has format version {}, and grince {} reads version {}; upgrade grince", file.origin,
         file.text("format_version"), version(), format_version);
  }
}

}  // namespace

Model::State::State(std::string data_name, Settings trained_with, Vocabulary fitted, Random random)
    : dataset(std::move(data_name)),
      settings(std::move(trained_with)),
      options(encoder_options(settings)),
      vocabulary(std::move(fitted)),
      encoder(std::make_shared<GinEncoder>(options, vocabulary, random)) {}

TensorFile Model::State::to_file() const {
  TensorFile file{.tensors = named_state(*encoder, "encoder."),
                  .metadata = {{"format", "grince"},
                               {"format_version", std::to_string(format_version)},
                               {"version", std::string(version())},
                               {"dataset", dataset}}};
  file.add_section("option.", settings);
  const Vocabulary::Contents& features = vocabulary.contents();
  for (Index column = 0; column < count_of(features.labels); ++column)
    file.add_values(label_column(column), features.labels[column]);
  file.add_values("features.attribute_mean", features.attribute_mean);
  file.add_values("features.attribute_scale", features.attribute_scale);
  file.add_values("embedding.mean", embedding_mean);
  file.add_values("embedding.scale", embedding_scale);
  return file;
}

Model::State Model::State::from_file(const TensorFile& file) {
  check_format(file);
  const Settings settings = file.section("option.");
  EncoderOptions options;
  try {
    options = encoder_options(settings);
  } catch (const Error& error) {
    fail("{}: {}", file.origin, error.what());
  }

  Vocabulary::Contents features{.labels = {},
                                .degree = options.features.degree,
                                .attribute_mean = file.values<double>("features.attribute_mean"),
                                .attribute_scale = file.values<double>("features.attribute_scale")};
  while (file.tensors.contains(label_column(count_of(features.labels)))) {
    features.labels.push_back(file.values<Label>(label_column(count_of(features.labels))));
  }
  const auto require_sound = [&](bool sound, std::string_view part) {
    if (!sound) fail("{}: {} do not match the rest of the model", file.origin, part);
  };
  require_sound(features.attribute_mean.size() == features.attribute_scale.size(), "the attribute scales");
  Vocabulary vocabulary(std::move(features));

  // Before anything is allocated for them, the sizes that the metadata claims must fit the file.
  std::int64_t stored = 0;
  for (const auto& [name, tensor] : file.tensors) stored += tensor.numel();
  const std::int64_t rows =
      std::int64_t{options.layers} * options.hidden + vocabulary.slot_count() + vocabulary.attribute_count();
  require_sound(rows * options.hidden <= stored, "the options");

  State state(file.text("dataset"), settings, std::move(vocabulary), Random(0, "replaced"));
  file.restore(named_state(*state.encoder, "encoder."));
  state.embedding_mean = file.values<float>("embedding.mean");
  state.embedding_scale = file.values<float>("embedding.scale");
  require_sound(state.embedding_mean.size() == state.embedding_scale.size() &&
                    (state.embedding_mean.empty() || count_of(state.embedding_mean) == state.width()),
                "the embedding scales");
  return state;
}

Model Model::load(const std::filesystem::path& path) {
  return Model(std::make_shared<const State>(State::from_file(TensorFile::read(path))));
}

void Model::save(const std::filesystem::path& path) const { state_->to_file().write(path); }

}  // namespace grince
