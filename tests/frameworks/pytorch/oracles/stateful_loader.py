"""A StatefulDataLoader with workers, which is saved within the second epoch and loaded into a new one."""

import io
import json

import torch
from torchdata.stateful_dataloader import StatefulDataLoader

SCENARIO = {
    "framework": "pytorch",
    "global_seed": 9,
    "data": {"size": 14},
    "loader": {"batch_size": 3, "shuffle": True, "num_workers": 2},
    "restart": {"epoch": 1, "step": 2, "restore": "state"},
}


def start():
    torch.manual_seed(9)
    return StatefulDataLoader(range(14), batch_size=3, shuffle=True, num_workers=2)


loader, file = start(), io.BytesIO()
epochs = [[batch.tolist() for batch in loader], []]
for step, batch in enumerate(loader, start=1):
    epochs[1].append(batch.tolist())
    if step == 2:
        torch.save(loader.state_dict(), file)
        break

loader = start()
loader.load_state_dict(torch.load(io.BytesIO(file.getvalue())))
epochs[1] += [batch.tolist() for batch in loader]
epochs.append([batch.tolist() for batch in loader])
print(json.dumps({"streams": [{"name": "train", "replica": 0, "epochs": epochs}]}))
