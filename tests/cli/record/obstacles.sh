#!/bin/bash
# obstacles.sh RECORDERS: whatever keeps a job from being recorded is said once, and the job runs as
# it would have.
# shellcheck source=tests/cli/record/lib.sh
source "$RANKFIT_SOURCE/tests/cli/record/lib.sh"
mpicc.mpich -o app "$programs/opposite.c"
two=(mpiexec.mpich -n 2)
heard=$("${two[@]}" ./app | sort)

# expect_warning WORDS STATUS OUTPUT COMMAND...
expect_warning() {
  local status=0
  echo earlier >traffic.mtx
  "${@:4}" >said 2>warned </dev/null || status=$?
  expect_equal "$status $(sort said)" "$2 $3"
  expect_in "$(<warned)" "$1"
  [[ $(grep -c 'rankfit: warning: no traffic' warned) == 1 ]] || fail "not said once: $(<warned)"
  expect_equal "$(echo traffic.*) $(<traffic.mtx)" "traffic.mtx earlier"
}

expect_exact "${two[@]}" rankfit record -- ./app
expect_equal "$(sort said)" "$heard"
expect_exit 0 "as a Matrix Market file: 2 ranks, 2000000 bytes" rankfit order --traffic traffic.mtx --ranks-per-node 1
expect_exit 3 "rank 1 heard" "${two[@]}" rankfit record -- ./app 3
expect_exact rankfit record -- "${two[@]}" ./app
expect_exact "${two[@]}" rankfit record -- sh -c './app; true'
expect_exact "${two[@]}" rankfit run --oversubscribe --quiet -- rankfit record -- ./app
expect_exact "${two[@]}" rankfit record -- rankfit run --oversubscribe --quiet -- ./app
expect_exact "${two[@]}" rankfit record -- rankfit record -- ./app

# A link stays a link, and what a killed job left is not taken.
ln -s 'real file' link
mkdir 'real file.rankfit-parts'
printf '1 0\n2 1 5\n' >'real file.rankfit-parts/1-of-2'
touch 'real file'
"${two[@]}" rankfit record -o link -- ./app
expect_equal "$(recorded 'real file')" "$(cat sent.* | by_pair)"

# Other tools in the program still work, and nothing is counted twice.
mpicc.mpich -shared -fPIC -o profiler.so "$programs/profiler.c"
expect_exact "${two[@]}" -genv LD_PRELOAD "$work/profiler.so" rankfit record -- ./app
expect_equal "$(grep -o profiled said | wc -l)" 2
mpicc.mpich -fsanitize=address -o sanitized "$programs/opposite.c" "$programs/profiler.c"
# Here rankfit itself must make the sanitizer accept the preloaded recorder.
ASAN_OPTIONS=detect_leaks=0 expect_exact "${two[@]}" rankfit record -- ./sanitized
expect_equal "$(grep -o profiled said | wc -l)" 2

expect_warning "'echo' never called the MPI_Init" 0 $'a\na' "${two[@]}" rankfit record -- echo a
expect_warning "'sh' never called the MPI_Init" 4 "" rankfit record -- sh -c 'env true; exit 4'
expect_warning "'app' ended without MPI_Finalize" 0 "rank 0 heard from 0" rankfit record -- ./app 0
cc -static -x c -o static - <<<'int main(void) { return 5; }'
expect_warning "'static' is linked statically" 5 "" env PATH="$PATH:$work" rankfit record -- static
expect_warning "missing/file: No such file" 0 "$heard" "${two[@]}" rankfit record -o missing/file -- ./app
expect_warning "it is not a regular file" 0 "$heard" "${two[@]}" rankfit record -o installed -- ./app
expect_warning "rank 1 left no counts" 0 "$heard" mpiexec.mpich -n 1 rankfit record -- ./app : -n 1 ./app
# shellcheck disable=SC2016
expect_warning "another job is recording" 0 "$heard" "${two[@]}" rankfit record -- \
  sh -c '[ "$PMI_RANK" = 1 ] || touch "$RANKFIT_RECORD_PARTS/1-of-2"; exec ./app'

expect_exit 125 "name the program after --" rankfit record
expect_exit 127 "cannot run './missing'" rankfit record -- ./missing
expect_equal "$(echo traffic.*)" traffic.mtx

rm "$modules"/*-mpich.so
expect_warning "the program uses MPICH Version: 4" 0 "$heard" "${two[@]}" rankfit record -- ./app
mv installed 'in stalled'
expect_warning "has a space or a colon" 0 "$heard" "${two[@]}" './in stalled/rankfit' record -- ./app
rm -r 'in stalled/libexec'
expect_warning "this rankfit has no recorder" 0 "$heard" "${two[@]}" './in stalled/rankfit' record -- ./app
