// Builds a data set in memory, from edge lists and from Boost.Graph: rings against rings with a chord.

#include <grince/graph/boost.h>
#include <grince/grince.h>

#include <boost/graph/adjacency_list.hpp>
#include <iostream>

int main() {
  grince::Dataset data("rings");
  for (int size = 6; size < 46; ++size) {
    std::vector<grince::Edge> edges(size);
    for (int node = 0; node < size; ++node) edges[node] = {node, (node + 1) % size};
    data.add(grince::Graph(size, edges), /*label=*/0);

    boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> chorded(size);
    for (const auto [from, to] : edges) add_edge(from, to, chorded);
    add_edge(0, size / 2, chorded);
    data.add(grince::from_boost(chorded), /*label=*/1);
  }

  const auto model = grince::pretrain(data, {.epochs = 5, .batch_size = 16});
  std::cout << "accuracy " << grince::cross_validate(model.embed(data), data.labels()).mean() << '\n';
}
