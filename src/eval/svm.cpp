#include "eval/svm.h"

#include <map>

namespace grince {

SvmPath::SvmPath(const Pairwise& kernel, std::span<const Label> labels, Indices train,
                 std::span<const double> c_values, BinarySvm& solver)
    : kernel_(kernel), c_count_(count_of(c_values)) {
  std::map<Label, std::vector<Index>> by_class;
  for (const Index item : train) by_class[labels[item]].push_back(item);
  for (auto& [label, members] : by_class) {
    classes_.push_back(label);
    coefficients_.emplace_back(members.size(), (by_class.size() - 1) * c_count_);
    members_.push_back(std::move(members));
  }

  for (Index first = 0; first < count_of(classes_); ++first) {
    for (Index second = first + 1; second < count_of(classes_); ++second) {
      std::vector<Index> items = members_[first];
      append(items, members_[second]);
      solver.start(kernel, std::move(items), count_of(members_[first]));
      for (Index c = 0; c < c_count_; ++c) {
        converged_ &= solver.solve(c_values[c]);
        const auto found =
            Eigen::VectorXd::Map(solver.coefficients().data(), std::ssize(solver.coefficients()));
        coefficients_[first].col(contest(first, second) + c) = found.head(count_of(members_[first]));
        coefficients_[second].col(contest(second, first) + c) = found.tail(count_of(members_[second]));
        biases_.push_back(solver.bias());
      }
    }
  }
}

Eigen::MatrixXd SvmPath::decision_values(Indices items) const {
  std::vector<Eigen::MatrixXd> shares;
  for (Index own = 0; own < count_of(classes_); ++own) {
    Matrix values(items.size(), members_[own].size());
    kernel_(items, members_[own], values.data());
    shares.emplace_back(values.cast<double>().eval() * coefficients_[own]);
  }
  Eigen::MatrixXd decisions(items.size(), biases_.size());
  Index column = 0;
  for (Index first = 0; first < count_of(classes_); ++first) {
    for (Index second = first + 1; second < count_of(classes_); ++second) {
      for (Index c = 0; c < c_count_; ++c, ++column) {
        decisions.col(column) =
            (shares[first].col(contest(first, second) + c) + shares[second].col(contest(second, first) + c))
                .array() +
            biases_[column];
      }
    }
  }
  return decisions;
}

std::vector<std::vector<Label>> SvmPath::predict(Indices items) const {
  constexpr Index items_at_once = 32;
  std::vector<std::vector<Label>> predictions(c_count_);
  for (Index begin = 0; begin < count_of(items); begin += items_at_once) {
    const Eigen::MatrixXd decisions =
        decision_values(items.subspan(begin, std::min(items_at_once, count_of(items) - begin)));
    for (Index c = 0; c < c_count_; ++c) {
      Eigen::ArrayXXi votes = Eigen::ArrayXXi::Zero(decisions.rows(), count_of(classes_));
      Index column = c;
      for (Index first = 0; first < count_of(classes_); ++first) {
        for (Index second = first + 1; second < count_of(classes_); ++second, column += c_count_) {
          votes.col(first) += (decisions.col(column).array() > 0).cast<int>();
          votes.col(second) += (decisions.col(column).array() <= 0).cast<int>();
        }
      }
      for (const auto& item_votes : votes.rowwise()) {
        predictions[c].push_back(
            classes_[std::max_element(item_votes.begin(), item_votes.end()) - item_votes.begin()]);
      }
    }
  }
  return predictions;
}

}  // namespace grince
