#include "bindings/c/placement.hpp"

using namespace rankfit;
using namespace rankfit::c;

namespace {

const Placement& value_of(const rankfit_placement* placement) {
  return or_empty(placement).rank.placement;
}

}  // namespace

void rankfit_free(rankfit_placement* placement) { delete placement; }

const char* rankfit_error_message(const rankfit_placement* placement) {
  return message_of(placement, "there is no placement");
}

int rankfit_rank(const rankfit_placement* placement) { return value_of(placement).rank; }

const char* rankfit_host(const rankfit_placement* placement) {
  return value_of(placement).host.c_str();
}

int rankfit_core_count(const rankfit_placement* placement) { return value_of(placement).cores; }

int rankfit_thread_count(const rankfit_placement* placement) {
  return value_of(placement).threads();
}

int rankfit_local_rank(const rankfit_placement* placement) {
  return value_of(placement).local_rank;
}

int rankfit_cpu_count(const rankfit_placement* placement) {
  return count_of(or_empty(placement).cpus);
}

int rankfit_cpu(const rankfit_placement* placement, int index) {
  return number_at(or_empty(placement).cpus, index);
}

int rankfit_numa_count(const rankfit_placement* placement) {
  return count_of(value_of(placement).numa);
}

int rankfit_numa(const rankfit_placement* placement, int index) {
  return number_at(value_of(placement).numa, index);
}

int rankfit_gpu_count(const rankfit_placement* placement) {
  return count_of(value_of(placement).gpus);
}

int rankfit_gpu_ordinal(const rankfit_placement* placement, int index) {
  return number_at(value_of(placement).gpus, index, &PlacedGpu::ordinal);
}

const char* rankfit_gpu_id(const rankfit_placement* placement, int index) {
  return text_at(or_empty(placement).gpu_ids, index);
}

const char* rankfit_gpu_uuid(const rankfit_placement* placement, int index) {
  return text_at(value_of(placement).gpus, index, &PlacedGpu::uuid);
}

const char* rankfit_gpu_distance(const rankfit_placement* placement, int index) {
  return text_at(value_of(placement).gpus, index, &PlacedGpu::distance);
}

int rankfit_nic_count(const rankfit_placement* placement) {
  return count_of(value_of(placement).nics);
}

const char* rankfit_nic_name(const rankfit_placement* placement, int index) {
  return text_at(value_of(placement).nics, index, &PlacedNic::name);
}

int rankfit_finding_count(const rankfit_placement* placement) {
  return count_of(value_of(placement).findings);
}

const char* rankfit_finding_code(const rankfit_placement* placement, int index) {
  return text_at(value_of(placement).findings, index, &Finding::code);
}

const char* rankfit_finding_severity(const rankfit_placement* placement, int index) {
  return text_at(value_of(placement).findings, index, &Finding::severity);
}

const char* rankfit_finding_message(const rankfit_placement* placement, int index) {
  return text_at(value_of(placement).findings, index, &Finding::message);
}
