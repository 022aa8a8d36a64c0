#!/bin/bash
# The real ibnetdiscover on a simulated fabric: four groups of hosts with two rails, under two pods.
# shellcheck source=tests/support/lib.sh
source "$RANKFIT_SOURCE/tests/support/lib.sh"
PATH=$PATH:/usr/sbin
hash ibsim ibsim-run ibnetdiscover || skip "needs ibsim-utils and infiniband-diags"
cd "$work"

# Host h is in group h % 4. n7 has lost the cable of its first rail.
is_cabled() { [[ "$1 $2" != "7 0" ]]; }
{
  for host in {0..11}; do
    for rail in 0 1; do
      is_cabled "$host" $rail || continue
      printf 'Hca 1 "n%d mlx5_%d"\n[1] "leaf%d-%d"[%d]\n\n' "$host" $rail $((host % 4)) $rail $((host / 4 + 1))
    done
  done
  for group in 0 1 2 3; do
    for rail in 0 1; do
      printf 'Switch 8 "leaf%d-%d"\n' $group $rail
      for port in 1 2 3; do
        host=$((group + 4 * port - 4))
        ! is_cabled $host $rail || printf '[%d] "n%d mlx5_%d"[1]\n' $port $host $rail
      done
      printf '[8] "spine%d"[%d]\n\n' $((group / 2)) $((group % 2 * 2 + rail + 1))
    done
  done
  for pod in 0 1; do
    printf 'Switch 8 "spine%d"\n' $pod
    for port in 0 1 2 3; do printf '[%d] "leaf%d-%d"[8]\n' $((port + 1)) $((2 * pod + port / 2)) $((port % 2)); done
    printf '[8] "core"[%d]\n\n' $((pod + 1))
  done
  printf 'Switch 8 "core"\n[1] "spine0"[8]\n[2] "spine1"[8]\n'
} >fabric

ibsim -s -n fabric &>ibsim.log &
simulator=$!
trap 'kill $simulator; rm -rf "$work"' EXIT
for _ in {1..100}; do
  ! grep -q '@sim:ctl' /proc/net/unix || break
  sleep 0.1
done
timeout 60 ibsim-run ibnetdiscover >discovered

cost_between() {
  "$RANKFIT" order --grid 2 --nodelist "n$1,n$2" --ranks-per-node 1 --topology-conf discovered \
    --format json | jq '.before.cost / 2'
}
for other in {0..6} {8..11}; do
  expect_equal "$(cost_between 7 "$other")" $((other % 4 == 3 ? 100 : other % 4 == 2 ? 300 : 500))
done
expect_equal "$("$RANKFIT" order --mesh dp=4,tp=3 --nodelist 'n[0-11]' --ranks-per-node 1 \
  --topology-conf discovered --format json | jq -c '[.before, .after | .split_groups]')" "[4,0]"
