# mpirun -n 2 --bind-to none python halo.py
from mpi4py import MPI
import rankfit

me = rankfit.place(MPI.COMM_WORLD, cpus="divide")
me.apply()
grid = rankfit.cart_create(MPI.COMM_WORLD, MPI.Compute_dims(MPI.COMM_WORLD.size, 2), periods=True)
print(me, grid.coords)
