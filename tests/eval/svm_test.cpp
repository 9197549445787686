#include "eval/svm.h"

#include <svm.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "eval/blobs.h"
#include "eval/protocol.h"

namespace grince::test {
namespace {

/// libsvm, trained to a far tighter tolerance than ours. It is given the kernel's definition, not our values.
class Oracle {
 public:
  Oracle(const Blobs& data, Indices train, SvmKernel kind, double c) {
    Eigen::MatrixXd points = data.points.cast<double>();
    if (kind == SvmKernel::linear)
      points.rowwise() -= points(train, Eigen::placeholders::all).colwise().mean().eval();
    const Eigen::ArrayXXd training = points(train, Eigen::placeholders::all);
    const double gamma =
        1 / (static_cast<double>(points.cols()) * (training - training.mean()).square().mean());
    if (kind == SvmKernel::linear) points *= std::sqrt(gamma);

    for (const auto& point : points.rowwise()) {
      std::vector<svm_node>& row = rows_.emplace_back();
      for (const double value : point) row.push_back({count_of(row) + 1, value});
      row.push_back({-1, 0});
    }
    for (const Index item : train) {
      inputs_.push_back(rows_[item].data());
      targets_.push_back(data.labels[item]);
    }
    svm_parameter parameter{};
    parameter.svm_type = C_SVC;
    parameter.kernel_type = kind == SvmKernel::rbf ? RBF : LINEAR;
    parameter.gamma = gamma;
    parameter.C = c;
    parameter.eps = 1e-6;
    parameter.cache_size = 50;
    const svm_problem problem{count_of(train), targets_.data(), inputs_.data()};
    svm_set_print_string_function([](const char* /*message*/) {});
    model_ = svm_train(&problem, &parameter);
  }
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  ~Oracle() { svm_free_and_destroy_model(&model_); }

  Label predict(Index item, std::vector<double>& decisions) const {
    decisions.resize(model_->nr_class * (model_->nr_class - 1) / 2);
    return static_cast<Label>(svm_predict_values(model_, rows_[item].data(), decisions.data()));
  }

 private:
  std::vector<std::vector<svm_node>> rows_;
  std::vector<svm_node*> inputs_;
  std::vector<double> targets_;
  svm_model* model_;
};

}  // namespace

TEST_CASE("the SVM's decision values are libsvm's on the same folds") {
  const Index classes = GENERATE(2, 4);
  const SvmKernel kind = GENERATE(SvmKernel::rbf, SvmKernel::linear);
  const std::size_t bytes =
      GENERATE(std::size_t{1} << 26, 40'000);  // the second stores no matrix, and cuts working sets
  CAPTURE(classes, kind, bytes);
  const Blobs data(450, classes);
  const std::vector<double> c_values =
      kind == SvmKernel::rbf ? EvalOptions().c_values : std::vector{0.01, 0.1, 1.0, 10.0};
  std::size_t budget = bytes;
  const KernelForFold kernel_for = kernel_on_rows(data.points, kind, budget);
  BinarySvm solver(bytes);

  const Protocol protocol(data.labels, first_indices(450), {.folds = 3});
  for (const auto& [train, held_out] : protocol.splits()) {
    const Pairwise kernel = kernel_for(train);
    const SvmPath ours(kernel, data.labels, train, c_values, solver);
    REQUIRE(ours.converged());
    const Eigen::MatrixXd decisions = ours.decision_values(held_out);
    const auto predictions = ours.predict(held_out);
    for (Index c = 0; c < count_of(c_values); ++c) {
      const Oracle oracle(data, train, kind, c_values[c]);
      double error = 0;
      for (Index i = 0; i < count_of(held_out); ++i) {
        std::vector<double> expected;
        const Label label = oracle.predict(held_out[i], expected);
        bool clear = true;
        for (Index pair = 0; pair < count_of(expected); ++pair) {
          error = std::max(error, std::abs(decisions(i, pair * count_of(c_values) + c) - expected[pair]));
          clear &= std::abs(expected[pair]) > 10 * BinarySvm::tolerance;
        }
        if (clear) REQUIRE(predictions[c][i] == label);
      }
      // The tolerance bounds the error at training items; between them it grows a little.
      CAPTURE(c_values[c]);
      CHECK(error < 10 * BinarySvm::tolerance);
    }
  }
}

}  // namespace grince::test
