#!/bin/bash
# mpich.sh PROBE: rankfit run and -bind-to user: under a real Hydra.
# shellcheck source=tests/cli/run/launchers/lib.sh
source "$RANKFIT_SOURCE/tests/cli/run/launchers/lib.sh"
need_two_cores
run=("$RANKFIT" run --report --timeout 20 --)

launch mpiexec.mpich -n 2 "${run[@]}" "${probe}_mpich"
expect_placed 2
launch mpiexec.mpich -n 2 -bind-to core "${run[@]}" "${probe}_mpich"
expect_placed 2

# Hydra gives no job id, so the ranks have to find their common proxy behind these wrappers.
printf '#!/bin/bash\ntimeout 60 "$@"\nexit\n' >"$work/wrapper"
chmod +x "$work/wrapper"
launch mpiexec.mpich -n 2 "$work/wrapper" "$work/wrapper" "${run[@]}" "${probe}_mpich"
expect_placed 2

# Inside Open MPI, whose variables say rank 0 of 1 to both.
if hash mpiexec.openmpi; then
  launch mpiexec.openmpi -n 1 --bind-to none mpiexec.mpich -n 2 "${run[@]}" "${probe}_mpich"
  expect_placed 2
fi

# Two jobs at once. Rank 0 of each waits for a rank 1 that starts only when both are waiting.
cat >"$work/staggered" <<'END'
#!/bin/bash
touch "$0.$1.$PMI_RANK"
if ((PMI_RANK == 1)); then
  until [[ -e $0.a.0 && -e $0.b.0 ]]; do sleep 0.05; done
  sleep 0.3
fi
exec "${@:2}"
END
chmod +x "$work/staggered"
mpiexec.mpich -n 2 "$work/staggered" a "${run[@]}" "$probe" &>"$work/other" </dev/null &
launch mpiexec.mpich -n 2 "$work/staggered" b "${run[@]}" "$probe"
wait $! || fail "the other job: $(<"$work/other")"
expect_placed 2

# A program that uses only MPI Sessions can call place().
launch mpiexec.mpich -n 2 "${probe}_session"
expect_equal "$(each .gpus)" "0000:43:00.0 0000:44:00.0"

expect_export_lands hydra -n 2
expect_export_lands hydra -n 1 --reserve "$(jq '.ranks[0].cpus[0]' "$work/plan")"
