#include <cmath>
#include <iterator>

#include "base/fail.h"
#include "grince/report/report.h"

namespace grince {
namespace {

std::string per_cent(double mean, std::optional<double> deviation) {
  return fmt::format("{:.1f}", 100 * mean) + (deviation ? fmt::format(" ± {:.1f}", 100 * *deviation) : "");
}

std::string describe_method(const Settings& settings) {
  const std::string q = settings.contains("q") ? fmt::format(" (q {})", settings.at("q")) : "";
  return fmt::format("GIN {} x {}, {} readout, {}{}, epochs {}, views by {} ({}rate {})",
                     settings.at("layers"), settings.at("hidden"), settings.at("readout"),
                     settings.at("loss"), q, settings.at("epochs"), settings.at("augment"),
                     settings.at("augment").find(':') != std::string::npos ? "elsewhere " : "",
                     settings.at("rate"));
}

}  // namespace

std::string to_text(const Accuracy& accuracy) {
  return per_cent(accuracy.mean(),
                  accuracy.seeds.size() > 1 ? std::optional(accuracy.deviation()) : std::nullopt);
}

std::string to_text(const BenchmarkResult& result) {
  std::string text = fmt::format(
      "{}: {} graphs, {} classes{}\n  method    {}\n  features  {}\n  protocol  {}\n\n", result.dataset,
      result.summary.graphs, result.summary.classes,
      result.summary.skipped > 0 ? fmt::format(", {} skipped (no nodes)", result.summary.skipped) : "",
      describe_method(result.settings), result.features, result.protocol);
  const auto row = [&](std::string_view name, std::string_view value) {
    text += fmt::format("  {:<26}{}\n", name, value);
  };
  row("", "accuracy, %");
  row("trained encoder", to_text(result.accuracy));
  if (result.baselines) {
    row("untrained encoder", to_text(result.baselines->untrained));
    row("Weisfeiler-Leman kernel", to_text(result.baselines->subtree));
    row("majority class", to_text(result.baselines->majority));
    if (result.accuracy.mean() < result.baselines->majority.mean() + 0.005) {
      text += "  The trained encoder is not clearly better than always answering the majority class.\n";
    }
  }
  if (!result.published.empty())
    text += "\n  published (Chuang et al. 2022, Table 3; compare with --preset paper)\n";
  for (const PublishedFigure& figure : result.published)
    row(figure.method, per_cent(figure.mean, figure.deviation));

  const auto& seconds = result.seconds;
  return text + fmt::format("\n  seconds: load {:.2f}, train {:.2f}, embed {:.2f}, evaluate {:.2f}{}\n",
                            seconds.load, seconds.train, seconds.embed, seconds.evaluate,
                            result.baselines ? fmt::format(", baselines {:.2f}", seconds.baselines) : "");
}

std::string to_csv(const Matrix& embeddings, const Dataset& data) {
  require(embeddings.rows() == data.size(), "to_csv: {} rows for {} graphs", embeddings.rows(), data.size());
  const bool labelled = !data.labels().empty();
  std::string text = labelled ? "id,label" : "id";
  const auto out = std::back_inserter(text);
  for (Index column = 0; column < embeddings.cols(); ++column) fmt::format_to(out, ",e{}", column);
  for (Index row = 0; row < data.size(); ++row) {
    fmt::format_to(out, "\n{}", row + 1);
    if (labelled) fmt::format_to(out, ",{}", data.labels()[row]);
    for (const float value : embeddings.row(row)) {
      text += ',';
      if (!std::isnan(value)) fmt::format_to(out, "{}", value);
    }
  }
  return text + "\n";
}

}  // namespace grince
