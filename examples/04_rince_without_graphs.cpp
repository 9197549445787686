// RINCE takes plain tensors, so it trains any encoder. Here a linear map learns to tell signal from
// noise in vectors, although a fifth of its positive pairs are wrong.

#include <ATen/ATen.h>
#include <grince/objectives/objectives.h>
#include <torch/nn/modules/linear.h>
#include <torch/optim/adam.h>

#include <iostream>

int main() {
  at::manual_seed(0);
  constexpr int items = 250;
  const at::Tensor signal = at::randn({items, 8});
  const auto noisy_view = [&] { return at::cat({signal, 3 * at::randn({items, 24})}, 1); };

  torch::nn::Linear encoder(32, 16);
  torch::optim::Adam adam(encoder->parameters(), 0.02);
  const grince::Rince rince{.q = 0.5, .lambda = 0.01, .symmetric = true};
  for (int step = 0; step < 300; ++step) {
    const at::Tensor views = noisy_view();
    views.slice(0, 0, items / 5).copy_(views.slice(0, 0, items / 5).roll(1 + step % 40, 0));
    adam.zero_grad();
    rince(encoder(noisy_view()), encoder(views)).backward();
    adam.step();
  }

  // How often a fresh view's nearest neighbour is a view of the same item.
  const at::Tensor nearest = at::cdist(encoder(noisy_view()), encoder(noisy_view())).argmin(1);
  std::cout << "accuracy " << nearest.eq(at::arange(items)).to(at::kDouble).mean().item<double>() << '\n';
}
