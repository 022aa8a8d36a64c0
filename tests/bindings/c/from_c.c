/* from_c VERSION: the calls that need no other rank, as a C program makes them. */
#include <rankfit/core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if RANKFIT_VERSION_NUMBER < 100
#error "the version must be usable in #if"
#endif

static int failures = 0;

static void check(int holds, const char* claim, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: not true: %s\n", line, claim);
  ++failures;
}

#define CHECK(claim) check(claim, #claim, __LINE__)

static int has(const char* text, const char* words) { return strstr(text, words) != NULL; }

static int is(const char* text, const char* wanted) { return strcmp(text, wanted) == 0; }

/* Its handles are freed by then, so it also shows that a placement outlives them. */
static rankfit_placement* fifth_rank_on_frontier(void) {
  rankfit_topology* frontier = NULL;
  rankfit_options* options = NULL;
  rankfit_plan* plan = NULL;
  rankfit_placement* rank = NULL;
  CHECK(rankfit_topology_load("preset:frontier", &frontier) == RANKFIT_SUCCESS);
  CHECK(has(rankfit_topology_json(frontier), "\"cores\": 64"));
  CHECK(has(rankfit_topology_svg(frontier), "<svg"));
  rankfit_options_create(&options);
  CHECK(rankfit_options_set(options, "reserve", "0") == RANKFIT_SUCCESS);
  CHECK(rankfit_options_set(options, "no_smt", "true") == RANKFIT_SUCCESS);
  CHECK(rankfit_options_set(options, "cores-per-rank", "7") == RANKFIT_SUCCESS);
  CHECK(rankfit_plan_create(frontier, 0, options, &plan) == RANKFIT_SUCCESS);
  CHECK(rankfit_plan_rank_count(plan) == 8);
  CHECK(has(rankfit_plan_json(plan), "\"cpus\":[1,2,3,4,5,6,7]"));
  CHECK(has(rankfit_plan_svg(plan), "rank 7"));
  CHECK(rankfit_plan_placement(plan, 8, &rank) == RANKFIT_ERROR_INPUT);
  rankfit_free(rank);
  CHECK(rankfit_plan_placement(plan, 4, &rank) == RANKFIT_SUCCESS);
  rankfit_plan_free(plan);

  CHECK(rankfit_plan_create(frontier, 2, NULL, &plan) == RANKFIT_SUCCESS);
  int idle = rankfit_plan_finding_count(plan) - 1;
  while (idle >= 0 && !is(rankfit_plan_finding_code(plan, idle), "idle-gpus")) --idle;
  CHECK(is(rankfit_plan_finding_severity(plan, idle), "note"));
  CHECK(has(rankfit_plan_finding_message(plan, idle), "GPU"));
  rankfit_plan_free(plan);
  rankfit_options_free(options);
  rankfit_topology_free(frontier);
  return rank;
}

static void check_getters(rankfit_placement* rank) {
  CHECK(rankfit_rank(rank) == 4 && is(rankfit_host(rank), "node0"));
  CHECK(rankfit_core_count(rank) == 7 && rankfit_cpu(rank, 6) == 7 && rankfit_cpu(rank, 7) == -1);
  CHECK(is(rankfit_gpu_id(rank, 0), "0000:d1:00.0") && is(rankfit_nic_name(rank, 0), "cxi2"));
  CHECK(has(rankfit_json(rank), "\"cores\": 7"));

  rankfit_placement* part = NULL;
  CHECK(rankfit_split(rank, 2, 1, &part) == RANKFIT_SUCCESS);
  CHECK(rankfit_core_count(part) == 3 && rankfit_cpu(part, 0) == 5);
  rankfit_free(part);
  CHECK(rankfit_split(rank, 2, 2, &part) == RANKFIT_ERROR_INPUT);
  rankfit_free(part);
}

/* "unchanged" if the placement's environment does not name it. */
static const char* variable(const rankfit_placement* rank, const char* name) {
  for (int i = 0; i < rankfit_variable_count(rank); ++i) {
    if (is(rankfit_variable_name(rank, i), name)) return rankfit_variable_value(rank, i);
  }
  return "unchanged";
}

static void check_environment(rankfit_placement* rank) {
  const char* const inherited[] = {"CUDA_VISIBLE_DEVICES=0", "OMP_NUM_THREADS=99", NULL};
  const int findings = rankfit_finding_count(rank);
  for (int repeat = 0; repeat < 2; ++repeat) {
    CHECK(rankfit_compute_environment(rank, inherited, NULL) == RANKFIT_SUCCESS);
  }
  CHECK(is(variable(rank, "RANKFIT_CPUS"), "1-7"));
  CHECK(is(variable(rank, "OMP_NUM_THREADS"), "unchanged"));
  CHECK(variable(rank, "CUDA_VISIBLE_DEVICES") == NULL);
  CHECK(rankfit_finding_count(rank) == findings + 1);
  CHECK(has(rankfit_json(rank), "\"CUDA_VISIBLE_DEVICES\":null"));
}

static void check_saving(rankfit_placement* rank) {
  size_t length = 0;
  const void* const saved = rankfit_save(rank, &length);
  char* const bytes = malloc(length);
  memcpy(bytes, saved, length);
  rankfit_placement* copy = NULL;
  CHECK(rankfit_restore(bytes, length, &copy) == RANKFIT_SUCCESS);
  CHECK(is(rankfit_json(copy), rankfit_json(rank)));
  rankfit_free(copy);
  for (size_t at = 0; at < length; ++at) {
    CHECK(rankfit_restore(bytes, at, &copy) == RANKFIT_ERROR_INPUT);
    rankfit_free(copy);
    bytes[at] ^= 1;
    CHECK(rankfit_restore(bytes, length, &copy) == RANKFIT_ERROR_INPUT);
    rankfit_free(copy);
    bytes[at] ^= 1;
  }
  free(bytes);
}

static void check_failures(void) {
  rankfit_options* options = NULL;
  rankfit_placement* rank = NULL;
  rankfit_options_create(&options);
  CHECK(rankfit_options_set(options, "no-smp", "true") == RANKFIT_ERROR_INPUT);
  CHECK(rankfit_options_set(options, "no-smt", "true") == RANKFIT_SUCCESS);
  CHECK(rankfit_options_set(options, NULL, NULL) == RANKFIT_ERROR_INPUT);
  CHECK(has(rankfit_options_error_message(options), "did you mean 'no-smt'"));
  CHECK(rankfit_place_launched(options, &rank) == RANKFIT_ERROR_INPUT);
  CHECK(has(rankfit_error_message(rank), "'no-smp'"));
  CHECK(rankfit_rank(rank) == -1 && is(rankfit_json(rank), ""));
  CHECK(rankfit_compute_environment(rank, NULL, NULL) == RANKFIT_ERROR_INPUT);
  rankfit_free(rank);
  rankfit_options_free(options);

  rankfit_topology* missing = NULL;
  rankfit_plan* plan = NULL;
  CHECK(rankfit_topology_load("/no/such.xml", &missing) == RANKFIT_ERROR_INPUT);
  CHECK(has(rankfit_topology_error_message(missing), "/no/such.xml"));
  CHECK(rankfit_plan_create(missing, 0, NULL, &plan) == RANKFIT_ERROR_INPUT);
  CHECK(has(rankfit_plan_error_message(plan), "no topology") && rankfit_plan_rank_count(plan) == 0);
  rankfit_plan_free(plan);
  rankfit_topology_free(missing);
  CHECK(is(rankfit_error_kind(RANKFIT_ERROR_INPUT), "input") && is(rankfit_error_kind(0), ""));
}

static void check_nulls(void) {
  size_t length = 1;
  CHECK(rankfit_options_create(NULL) == RANKFIT_ERROR_INPUT);
  CHECK(rankfit_options_set(NULL, "no-smt", "true") == RANKFIT_ERROR_INPUT);
  CHECK(rankfit_topology_load(NULL, NULL) == RANKFIT_ERROR_INPUT);
  CHECK(rankfit_place_launched(NULL, NULL) == RANKFIT_ERROR_INPUT);
  CHECK(rankfit_place_over(NULL, NULL, NULL) == RANKFIT_ERROR_PREFLIGHT);
  CHECK(rankfit_place_near(NULL, NULL, NULL) == RANKFIT_ERROR_INPUT);
  CHECK(rankfit_split(NULL, 1, 0, NULL) == RANKFIT_ERROR_INPUT);
  CHECK(rankfit_save(NULL, &length) != NULL && length == 0);
  CHECK(is(rankfit_topology_svg(NULL), "") && is(rankfit_plan_json(NULL), ""));
  CHECK(rankfit_order_rank(NULL) == -1 && rankfit_variable_count(NULL) == 0);
  rankfit_options_set_interrupt(NULL, NULL, NULL);
  rankfit_order_free(NULL);
}

static void check_this_process(void) {
  rankfit_placement* rank = NULL;
  rankfit_plan* audit = NULL;
  CHECK(rankfit_place_launched(NULL, &rank) == RANKFIT_SUCCESS);
  CHECK(rankfit_local_rank(rank) == 0 && rankfit_core_count(rank) > 0);
  CHECK(rankfit_apply(rank, RANKFIT_MEMORY_AS_PLACED) == RANKFIT_SUCCESS);
  CHECK(rankfit_audit_launched(0, NULL, NULL, &audit) == RANKFIT_SUCCESS);
  CHECK(rankfit_plan_rank_count(audit) == 1 && has(rankfit_plan_json(audit), "\"best\""));
  rankfit_plan_free(audit);
  rankfit_free(rank);
}

int main(int argc, char** argv) {
  CHECK(argc == 2 && is(argv[1], RANKFIT_VERSION_STRING) && is(argv[1], rankfit_version()));
  rankfit_placement* const rank = fifth_rank_on_frontier();
  check_getters(rank);
  check_saving(rank);
  check_environment(rank);
  rankfit_free(rank);
  check_failures();
  check_nulls();
  check_this_process();
  return failures != 0;
}
