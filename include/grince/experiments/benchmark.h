#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grince/eval/cross_validation.h"
#include "grince/train/pretrain.h"

namespace grince {

struct BenchmarkOptions {
  TrainOptions train = {};
  EvalOptions eval = {};  ///< its seed is not read: each run's folds take that run's seed
  Index seeds = 5;        ///< runs, with the seeds train.seed, train.seed + 1, ...
  bool baselines = true;
  /// Fit encoder, vocabulary and scaling anew on each fold's training graphs. Otherwise they are fitted once
  /// on all graphs, without labels, as in the published tables.
  bool inductive = false;
  Notify on_stage = {};  ///< told what starts next
  Notify on_warning = {};
};

/// The scores of several seeds.
struct GRINCE_API Accuracy {
  std::vector<Score> seeds;

  [[nodiscard]] double mean() const;
  /// The sample deviation of the seeds' means; 0 for one seed.
  [[nodiscard]] double deviation() const;
};

/// On the same folds as the result that they stand beside.
struct Baselines {
  Accuracy majority;
  Accuracy untrained;  ///< the encoder with its first weights, and batch norm calibrated on the data
  Accuracy subtree;    ///< the Weisfeiler-Leman kernel, with as many rounds as the encoder has layers
};

struct PublishedFigure {
  std::string method;
  double mean;
  std::optional<double> deviation;
};

struct BenchmarkResult {
  std::string dataset;
  DatasetSummary summary;
  Settings settings;
  std::string device;
  std::string protocol;  ///< these two in words
  std::string features;
  Accuracy accuracy;
  std::optional<Baselines> baselines;
  std::vector<PublishedFigure> published;
  std::vector<std::vector<EpochRecord>> runs;  ///< each training's epochs

  /// Over all seeds. `load` is for the caller to fill.
  struct Seconds {
    double load = 0;
    double train = 0;
    double embed = 0;
    double evaluate = 0;
    double baselines = 0;
  } seconds;
};

/// Trains without labels, embeds, and scores the embeddings by cross-validation, once for each seed. If a
/// callback stops a training, the result is that of the seeds before it.
GRINCE_API BenchmarkResult benchmark(const Dataset& data, const BenchmarkOptions& options = {});

/// Throws now what `benchmark` would throw about these labels and options.
GRINCE_API void check_benchmark(const Dataset& data, const BenchmarkOptions& options);

/// Table 3 of Chuang et al. (CVPR 2022), for the four data sets that it has.
GRINCE_API std::vector<PublishedFigure> published_figures(std::string_view dataset);

GRINCE_API BenchmarkOptions configure(const BenchmarkOptions& options, const Settings& settings);
GRINCE_API Settings describe(const BenchmarkOptions& options);
GRINCE_API std::vector<OptionInfo> list_benchmark_options();

}  // namespace grince
