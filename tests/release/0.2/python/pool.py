# python pool.py
import multiprocessing
import rankfit


def work(me):
    me.apply()
    return me.rank, [gpu.ordinal for gpu in me.gpus]


if __name__ == "__main__":
    plan = rankfit.plan(2)
    with multiprocessing.get_context("spawn").Pool(len(plan)) as pool:
        for rank, ordinals in pool.map(work, plan, chunksize=1):
            print(f"rank {rank} used the GPUs {ordinals}")
