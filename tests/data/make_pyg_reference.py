#!/usr/bin/env python3
"""Prints pyg_reference.json: a small GIN in PyTorch Geometric, with its output, gradients and statistics."""

import json

import torch
from torch import nn
from torch_geometric.nn import GINConv, global_add_pool
from torch_geometric.utils import to_undirected

torch.manual_seed(0)
torch.set_default_dtype(torch.float64)
WIDTH, LABELS = 3, 2
labels = torch.tensor([0, 0, 1, 0, 0, 1, 1, 0, 0, 1])
owner = torch.tensor([0, 0, 0, 0, 0, 1, 1, 1, 1, 1])
edges = torch.tensor([[0, 1], [1, 2], [2, 3], [3, 4], [5, 6], [6, 7], [7, 5], [7, 8]])

x, pooled, state = nn.functional.one_hot(labels).double(), [], {}
for index, inputs in enumerate([LABELS, WIDTH]):
    first, second, norm = nn.Linear(inputs, WIDTH), nn.Linear(WIDTH, WIDTH), nn.BatchNorm1d(WIDTH)
    conv = GINConv(nn.Sequential(first, nn.ReLU(), second), train_eps=True)
    for parameter in [*conv.parameters(), *norm.parameters()]:
        nn.init.uniform_(parameter, -0.4, 1)
    x = norm(conv(x, to_undirected(edges.T)).relu())
    pooled.append(global_add_pool(x, owner))
    tensors = {
        "epsilon": conv.eps,
        "weight1": first.weight,
        "bias1": first.bias,
        "weight2": second.weight,
        "bias2": second.bias,
        "norm_weight": norm.weight,
        "norm_bias": norm.bias,
        "running_mean": norm.running_mean,
        "running_variance": norm.running_var,
    }
    state |= {f"layer{index}.{name}": tensor for name, tensor in tensors.items()}

output = torch.cat(pooled, 1)
output.square().sum().backward()


def flat(name: str, tensor: torch.Tensor) -> list[float]:
    """grince keeps the first weight by rows of labels."""
    return (tensor.T if name == "layer0.weight1" else tensor).flatten().tolist()


learned = {name: tensor for name, tensor in state.items() if tensor.requires_grad}
reference = {
    "output": output.flatten().tolist(),
    "parameters": {name: flat(name, tensor) for name, tensor in learned.items()},
    "gradients": {name: flat(name, tensor.grad) for name, tensor in learned.items()},
    "statistics": {name: flat(name, tensor) for name, tensor in state.items() if name not in learned},
}
print(json.dumps(reference))
