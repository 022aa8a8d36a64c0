"""A ring in mpi4py, which opens MPI late and probes it for the functions of MPI 4."""

from pathlib import Path

from mpi4py import MPI

world = MPI.COMM_WORLD
peer = (world.rank + 1) % world.size
world.Sendrecv(bytes(100 + world.rank), peer, recvbuf=bytearray(200))
Path(f"sent.{world.rank}").write_text(f"{world.rank} {peer} {100 + world.rank}\n")
