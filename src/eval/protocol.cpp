#include "eval/protocol.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

#include "base/parallel.h"
#include "eval/options.h"
#include "eval/svm.h"
#include "grince/datasets/splits.h"

namespace grince {
namespace {

/// For each fold that occurs, its items against all others.
std::vector<Split> splits_of(Indices items, const std::vector<Index>& fold_of) {
  std::vector<Split> splits;
  for (const Index fold : std::set(fold_of.begin(), fold_of.end())) {
    Split& split = splits.emplace_back();
    for (Index i = 0; i < count_of(items); ++i)
      (fold_of[i] == fold ? split.test : split.train).push_back(items[i]);
  }
  return splits;
}

std::map<Label, Index> class_sizes(const std::vector<Label>& labels) {
  std::map<Label, Index> sizes;
  for (const Label label : labels) ++sizes[label];
  return sizes;
}

double accuracy(const std::vector<Label>& predicted, const std::vector<Label>& truth) {
  return std::inner_product(predicted.begin(), predicted.end(), truth.begin(), 0.0, std::plus(),
                            std::equal_to()) /
         count_of(truth);
}

const std::vector<Label>& class_labels(const Dataset& data) {
  if (!data.labels().empty()) return data.labels();
  fail(
      "{} has {}, and an SVM needs classes. `train` and `embed` work without them; real-valued or missing "
      "targets "
      "are a job for `finetune`, which this version does not have yet",
      data.name().empty() ? "the data set" : data.name(),
      data.graph_attributes().columns > 0 ? "real-valued labels" : "no graph labels");
}

}  // namespace

Protocol::Protocol(const Dataset& data, EvalOptions options)
    : Protocol(class_labels(data), data.usable(), std::move(options)) {}

Protocol::Protocol(std::span<const Label> labels, std::vector<Index> rows, EvalOptions options)
    : options_(std::move(options)), rows_(std::move(rows)), labels_(pick(labels, rows_)) {
  protocol_option_table().check(options_);
  const bool own_folds = !options_.fold_of.empty();
  if (own_folds && options_.fold_of.size() != labels.size())
    fail("there are {} labels, but folds for {}", labels.size(), options_.fold_of.size());
  if (rows_.empty()) fail("there is nothing to score: every row is blank");
  if (own_folds && std::ranges::min(pick(options_.fold_of, rows_)) < 0)
    fail("folds are numbered from 0: every row is tested once");
  if (!own_folds && count_of(rows_) < options_.folds) {
    fail("{} graphs are too few for {} folds; lower outer-folds", rows_.size(), options_.folds);
  }
  splits_ = splits_of(first_indices(count_of(rows_)),
                      own_folds ? pick(options_.fold_of, rows_)
                                : stratified_folds(labels_, options_.folds, Random(options_.seed, "folds")));
  if (splits_.size() < 2) fail("all graphs are in one fold, which leaves nothing to train on");
  check_classes();
}

void Protocol::check_classes() const {
  const auto sizes = class_sizes(labels_);
  if (sizes.size() == 1)
    fail("all {} graphs are of one class ({}); classification needs two", labels_.size(), labels_[0]);
  const auto smaller_than = [&](Index least) {
    return std::ranges::count_if(sizes, [&](const auto& entry) { return entry.second < least; });
  };
  if (4 * smaller_than(2) > count_of(labels_) && sizes.size() > 20) {
    fail("{} of {} graphs have a label that no other has: these look like ids or real values, not classes",
         smaller_than(2), labels_.size());
  }
  if (const auto rare = smaller_than(count_of(splits_)); rare > 0) {
    tell(options_.on_warning,
         fmt::format("{} of {} classes have fewer graphs than there are folds ({}), so some folds lack them",
                     rare, sizes.size(), splits_.size()));
  }
}

Score Protocol::score(const Matrix& embeddings, Indices chosen) const {
  for (const Index row : rows_) {
    if (!embeddings.row(row).allFinite())
      fail("row {} of the embeddings (counted from 0) has a value that is not finite", row);
  }
  std::size_t room = budget() / 2;  // the shared matrix may take half; the solvers need the rest
  const KernelForFold kernel_for =
      kernel_on_rows(embeddings(rows_, Eigen::placeholders::all), options_.kernel, room);
  return run(kernel_for, chosen, room + budget() / 2);
}

Score Protocol::score(const Pairwise& kernel) const {
  std::size_t room = budget() / 2;
  const Pairwise shared = store_if_room(kernel, count_of(rows_), room);
  return run([&](Indices /*train*/) { return Pairwise(shared); }, first_indices(count_of(splits_)),
             room + budget() / 2);
}

Score Protocol::run(const KernelForFold& kernel_for, Indices chosen, std::size_t budget) const {
  const std::vector<double>& c_values = options_.c_values;
  PerThread solvers(BinarySvm(budget / thread_count()));
  std::atomic<bool> converged = true;
  const auto accuracies = [&](const Pairwise& kernel, const Split& split, std::span<const double> path) {
    const SvmPath svm(kernel, labels_, split.train, path, solvers.mine());
    if (!svm.converged()) converged = false;
    std::vector<double> scores;
    for (const auto& predicted : svm.predict(split.test))
      scores.push_back(accuracy(predicted, pick(labels_, split.test)));
    return scores;
  };

  struct Trial {
    Index outer;
    Split split;
    std::vector<double> scores = {};
  };
  std::vector<Pairwise> kernels;
  std::vector<Trial> trials;
  for (Index outer = 0; outer < count_of(chosen); ++outer) {
    const std::vector<Index>& train = splits_[chosen[outer]].train;
    kernels.push_back(kernel_for(train));
    if (c_values.size() == 1 || train.size() == 1) continue;
    const Random random = Random(options_.seed, "inner folds").fork(chosen[outer]);
    for (Split& split :
         splits_of(train, stratified_folds(pick(labels_, train), options_.inner_folds, random))) {
      trials.push_back({outer, std::move(split)});
    }
  }
  parallel_for(count_of(trials), [&](Index i) {
    trials[i].scores = accuracies(kernels[trials[i].outer], trials[i].split, c_values);
  });

  Score score{.folds = std::vector<double>(chosen.size()), .chosen_c = std::vector<double>(chosen.size())};
  parallel_for(count_of(chosen), [&](Index outer) {
    std::vector<double> totals(c_values.size());
    for (const Trial& trial : trials) {
      if (trial.outer == outer) std::ranges::transform(totals, trial.scores, totals.begin(), std::plus());
    }
    const double top = std::ranges::max(totals);
    const auto best =
        std::ranges::find_if(totals, [&](double total) { return total > top - 1e-12; }) - totals.begin();
    score.chosen_c[outer] = c_values[best];
    score.folds[outer] =
        accuracies(kernels[outer], splits_[chosen[outer]], std::span(c_values).first(best + 1)).back();
  });
  if (!converged)
    tell(options_.on_warning,
         "some SVMs stopped at their step limit before they converged; smaller c-values avoid that");
  return score;
}

Score Protocol::score_majority() const {
  Score score;
  for (const Split& split : splits_) {
    const auto sizes = class_sizes(pick(labels_, split.train));
    const Label most =
        std::ranges::max_element(sizes, {}, [](const auto& entry) { return entry.second; })->first;
    score.folds.push_back(accuracy(std::vector(split.test.size(), most), pick(labels_, split.test)));
  }
  return score;
}

}  // namespace grince
