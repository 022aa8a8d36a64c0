#!/bin/bash
# torchrun.sh PROBE torch: the manual's lines and rankfit's advice under a real torchrun.
# shellcheck source=tests/cli/run/conda/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/conda/lib.sh"
as_a_user
ln -s "$prefix/bin/"{python,torchrun} bin/
export TMPDIR=$work PET_LOCAL_ADDR=127.0.0.1

# The worker adds the device that a typical program would take to what the probe reports.
cat >train.py <<'END'
import json, os, subprocess

report = json.loads(subprocess.check_output("./app"))
report["rank"] = int(os.environ["RANK"])
report["device"] = report["gpus"].split(",")[int(os.environ["LOCAL_RANK"])]
os.write(1, (json.dumps(report) + "\n").encode())
END

expect_own_devices() {
  holds 'def distinct: length == (unique | length);
    length == 2 and all(.device == .env.RANKFIT_GPUS and .mask == .env.RANKFIT_CPUS)
    and (map(.device) | distinct) and (map(.cpus[]) | distinct)'
}

launch_documented launchers.md "| torchrun |"
expect_own_devices
launch_documented jobs.md "--omp-threads cores -- python"
expect_own_devices

# With GPUs that are not the first, the order has to change.
launch rankfit run --gpus-per-rank all --omp-threads keep -- \
  torchrun --nproc-per-node 2 --no-python rankfit run --gpus 83:00.0,84:00.0 -- python train.py
expect_own_devices
expect_equal "$(each .env.CUDA_VISIBLE_DEVICES)" "2,3,0,1 2,3,0,1"

launch torchrun --nproc-per-node 2 --virtual-local-rank --no-python rankfit run -- python train.py
expect_own_devices

# With more workers than GPUs, the advice works.
launch env CUDA_VISIBLE_DEVICES=2,3 torchrun --nproc-per-node 4 --no-python \
  rankfit run --oversubscribe -- env LOCAL_RANK=0 python train.py
expect_equal "$(grep -c 'put env LOCAL_RANK=0 before it' "$work/errors")" 1
expect_equal "$(of_ranks 'map(.device) | sort | join(" ")')" "0000:83:00.0 0000:83:00.0 0000:84:00.0 0000:84:00.0"

expect_show_mends torchrun --nproc-per-node 2 --no-python
