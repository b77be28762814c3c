/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_BOOT_FINISH_H
#define __PERF_BOOT_FINISH_H

#include "profile.h"

/* Selects the finish. A zeroed end point selects the default. */
struct boot_end_point {
	const char *glob;	/* a mark, an exec or a span */
	const char *title;	/* that of another profile's default finish */
	bool may_be_missing;	/* if so, the boot did not finish; otherwise that is an error */
};

/* Set @profile->finish. On failure, print why and return -EINVAL. */
int boot_profile__select_finish(struct boot_profile *profile,
				const struct boot_end_point *end_point);

#endif /* __PERF_BOOT_FINISH_H */
