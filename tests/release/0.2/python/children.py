# python children.py
import subprocess
import rankfit

program = ["sh", "-c", 'echo "rank $0 has CPUs $RANKFIT_CPUS and GPU $CUDA_VISIBLE_DEVICES"']
children = [
    subprocess.Popen([*program, str(me.rank)], env=me.env(), preexec_fn=me.apply)
    for me in rankfit.plan(2)
]
assert all(child.wait() == 0 for child in children)
