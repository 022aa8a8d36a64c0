# shellcheck shell=bash
# prepare_water NANOMETRES STEPS: leaves GROMACS's input for a box of water in the current folder.
prepare_water() {
  cat >topol.top <<'END'
#include "oplsaa.ff/forcefield.itp"
#include "oplsaa.ff/spce.itp"
[ system ]
water
[ molecules ]
END
  printf 'nsteps = %s\ncoulombtype = reaction-field\n' "$2" >grompp.mdp
  { gmx solvate -cs spc216.gro -box "$1" -o conf.gro -p topol.top && gmx grompp; } &>prepare.log ||
    fail "$(<prepare.log)"
}
