/* SPDX-License-Identifier: GPL-2.0 */
/* Later versions of perf declare struct perf_sample here */
#include "event.h"
