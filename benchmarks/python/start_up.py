"""start_up.py: the time that importing rankfit and placing a lone rank add to a program."""

import subprocess
import sys

TIMED = "import time; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
CONTENDERS = {
    "rankfit": "import rankfit; rankfit.place(cpus='divide')",
    "modules": "import ctypes, json, typing",
}
REPETITIONS = 25
TARGET_MS = 50


def milliseconds(code: str) -> float:
    """In a new interpreter without site-packages, whose hooks could import modules beforehand."""
    return 1000 * float(subprocess.check_output([sys.executable, "-S", "-c", TIMED.format(code)]))


rounds = [[milliseconds(code) for code in CONTENDERS.values()] for _ in range(REPETITIONS)]
ours, modules = map(min, zip(*rounds))
print(
    f"| `import rankfit` and `place()` | importing the standard modules that it uses "
    f"| under {TARGET_MS} ms | {ours:.1f} ms, {ours / modules:.1f}x their {modules:.1f} ms"
    f"{'' if ours < TARGET_MS else ', **missed**'} |"
)
