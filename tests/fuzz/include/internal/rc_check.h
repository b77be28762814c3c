/* SPDX-License-Identifier: GPL-2.0 */
/* With a sanitizer, perf would lay out its structures otherwise than its libraries have them. */
#include <stddef.h>
#include <stdlib.h>

#pragma clang diagnostic ignored "-Wbuiltin-macro-redefined"
#pragma push_macro("__has_feature")
#pragma push_macro("__SANITIZE_ADDRESS__")
#undef __has_feature
#undef __SANITIZE_ADDRESS__
#define __has_feature(...) 0
#include_next <internal/rc_check.h>
#pragma pop_macro("__SANITIZE_ADDRESS__")
#pragma pop_macro("__has_feature")
