#include "report/json.h"

#include "grince/nn/runtime.h"
#include "grince/report/report.h"

namespace grince {
namespace {

Json result_json(const BenchmarkResult& result) {
  Json object{{"dataset", result.dataset},
              {"data", json_of(result.summary)},
              {"protocol", result.protocol},
              {"features", result.features},
              {"device", result.device},
              {"accuracy", json_of(result.accuracy)},
              {"baselines", Json::object()},
              {"published", Json::object()},
              {"seconds",
               {{"load", result.seconds.load},
                {"train", result.seconds.train},
                {"embed", result.seconds.embed},
                {"evaluate", result.seconds.evaluate},
                {"baselines", result.seconds.baselines}}},
              {"runs", Json::array()},
              {"config", json_of(result.settings)}};
  if (result.baselines) {
    object["baselines"] = {{"majority", json_of(result.baselines->majority)},
                           {"untrained", json_of(result.baselines->untrained)},
                           {"wl", json_of(result.baselines->subtree)}};
  }
  for (const PublishedFigure& figure : result.published) {
    object["published"][figure.method] = {{"mean", figure.mean},
                                          {"std", figure.deviation ? Json(*figure.deviation) : Json()}};
  }
  for (const auto& epochs : result.runs) object["runs"].push_back(json_of(std::span(epochs)));
  return object;
}

}  // namespace

Json json_of(const Settings& settings) {
  Json object = Json::object();
  for (const auto& [name, text] : settings) {
    const Json value = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    object[name] = value.is_number() || value.is_boolean() ? value : Json(text);
  }
  return object;
}

Json json_of(const Accuracy& accuracy) {
  Json object{{"mean", accuracy.mean()}, {"std", accuracy.deviation()}};
  for (const Score& seed : accuracy.seeds) {
    object["folds"].push_back(seed.folds);
    if (!seed.chosen_c.empty()) object["c"].push_back(seed.chosen_c);
  }
  return object;
}

Json json_of(const DatasetSummary& summary) {
  return {{"graphs", summary.graphs},
          {"nodes", summary.nodes},
          {"edges", summary.edges},
          {"classes", summary.classes},
          {"skipped", summary.skipped}};
}

Json json_of(std::span<const EpochRecord> epochs) {
  Json object{{"loss", Json::array()}, {"epoch_seconds", Json::array()}};
  for (const EpochRecord& epoch : epochs) {
    object["loss"].push_back(epoch.loss);
    object["epoch_seconds"].push_back(epoch.seconds);
  }
  return object;
}

std::string document(Json object) {
  object["version"] = version();
  object["build"] = build_id();
  object["threads"] = threads_in_use();
  return object.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_json(std::span<const BenchmarkResult> results) {
  Json list = Json::array();
  for (const BenchmarkResult& result : results) list.push_back(result_json(result));
  return document({{"results", list}});
}

}  // namespace grince
