#!/bin/bash
# frameworks.sh PROBE frameworks: the manual's recipes under Lightning and Accelerate.
# shellcheck source=tests/cli/run/conda/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/conda/lib.sh"
as_a_user
ln -s "$prefix/bin/"{python,accelerate} bin/
export TMPDIR=$work HF_HOME=$work PYTHONPATH=$BUILD/python GLOO_SOCKET_IFNAME=lo

echo "Lightning's own launcher"
sed -n '/^    class Bind/,/^[^ ]/s/^    //p' "$RANKFIT_SOURCE/docs/jobs.md" >recipe.py
cat >train.py <<'END'
import json, os, subprocess

import lightning
import rankfit
import torch

exec(open("recipe.py").read())


class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(1, 1)

    def training_step(self, batch):
        report = {**json.loads(subprocess.check_output("./app")), "rank": self.global_rank}
        os.write(1, (json.dumps(report) + "\n").encode())
        return self.layer(batch).sum()

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)


if os.environ.get("PLACE"):
    rankfit.place()
trainer = lightning.Trainer(accelerator="cpu", devices=2, max_steps=1, callbacks=[Bind()],
                            logger=False, enable_checkpointing=False, enable_progress_bar=False,
                            enable_model_summary=False)
trainer.fit(Model(), torch.utils.data.DataLoader(torch.ones(2, 1)))
END
STAND_IN_GPUS=0000:43:00.0,0000:44:00.0 launch python train.py
holds 'length == 2 and (map(.cpus[]) | length == (unique | length))'
output=$(PLACE=1 python train.py 2>&1) && fail "$output"
expect_in "$output" 'rankfit.near(local_rank, cpus="all")'

echo "Accelerate"
cat >train.py <<'END'
import json, os, subprocess

import accelerate

report = json.loads(subprocess.check_output("./app"))
report["rank"] = accelerate.PartialState(cpu=True).process_index
report["device"] = report["gpus"].split(",")[int(os.environ["LOCAL_RANK"])]
os.write(1, (json.dumps(report) + "\n").encode())
END
launch_documented jobs.md "accelerate launch"
holds 'def distinct: length == (unique | length);
  map(.rank) == [0, 1] and all(.device == .env.RANKFIT_GPUS) and (map(.device) | distinct)
  and (map(.cpus[]) | distinct)'
