// SPDX-License-Identifier: GPL-2.0
/*
 * Some stable releases of 6.12 do not link with NET but without INET, which the
 * config "debian" leaves out for its build time. Only TCP would get here.
 */

#if defined(CONFIG_NET) && !defined(CONFIG_INET)
#include <linux/bug.h>

/* Not from its header, where other releases define it inline. */
struct request_sock;
void __reqsk_free(struct request_sock *request);

void __weak __reqsk_free(struct request_sock *request)
{
	WARN_ON_ONCE(1);
}
#endif
