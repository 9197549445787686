// Trains an encoder without labels, scores its embeddings, and saves it. The argument may name a TUDataset.

#include <grince/grince.h>

#include <iostream>

int main(int argc, char** argv) {
  const auto data = grince::load_dataset(argc > 1 ? argv[1] : "demo");
  const auto model = grince::pretrain(data, {.objective = grince::Rince{.q = 0.1}, .epochs = 20});
  const auto score = grince::cross_validate(model.embed(data), data.labels());
  model.save("model.safetensors");
  std::cout << "accuracy " << score.mean() << '\n';
}
