#include <rankfit/core.h>
#include <stdio.h>

int main(void) {
  rankfit_options* options = NULL;
  rankfit_options_create(&options);
  rankfit_options_set(options, "cpus", "divide");
  rankfit_options_set(options, "mem", "preferred");

  rankfit_placement* mine = NULL;
  int status = rankfit_place_launched(options, &mine);
  if (status == RANKFIT_SUCCESS) status = rankfit_apply(mine, RANKFIT_MEMORY_AS_PLACED);
  if (status == RANKFIT_SUCCESS) {
    for (int gpu = 0; gpu < rankfit_gpu_count(mine); ++gpu) {
      printf("rank %d: GPU %s, ordinal %d\n", rankfit_rank(mine), rankfit_gpu_id(mine, gpu),
             rankfit_gpu_ordinal(mine, gpu));
    }
    printf("rank %d: threads to start: %d\n", rankfit_rank(mine), rankfit_thread_count(mine));
  } else {
    fprintf(stderr, "%s error: %s\n", rankfit_error_kind(status), rankfit_error_message(mine));
  }
  rankfit_free(mine);
  rankfit_options_free(options);
  return status != RANKFIT_SUCCESS;
}
