#pragma once

/* Marks what the shared libraries export; everything else is hidden. */
#define RANKFIT_API __attribute__((visibility("default")))
