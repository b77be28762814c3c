// SPDX-License-Identifier: GPL-2.0
/* keep=: makes a panic lead to a reset, and makes that reset preserve memory. */

#include <linux/efi.h>
#include <linux/panic.h>
#include <linux/reboot.h>
#include <linux/security.h>

#include "base/state.h"
#include "base/warnings.h"
#include "control/reset.h"

#define PANIC_TIMEOUT_SECONDS	10

#define OVERWRITE_CONTROL_GUID \
	EFI_GUID(0xe20939be, 0x32d4, 0x41be, 0xa1, 0x50, 0x89, 0x7f, 0x85, 0xd4, 0x98, 0x29)

static bool is_kept;

/* Protected by perf_boot_lock. */
static bool is_erasure_suspended;

/* Returns the value of the last parameter that starts with @key, or NULL. */
static const char *__init find_parameter(const char *key)
{
	const char *match, *value = NULL;

	for (match = saved_command_line; (match = strstr(match, key)); match++) {
		if (match == saved_command_line || match[-1] == ' ')
			value = match + strlen(key);
	}
	return value;
}

/* Cold is also the default. Like reboot_setup(), this tests only the first letter of each word. */
static bool __init is_cold_requested(void)
{
	const char *word = find_parameter("reboot=");

	while (word && *word != 'c') {
		word += strcspn(word, ", ");
		word = *word == ',' ? word + 1 : NULL;
	}
	return word;
}

/**
 * perf_boot_prepare_reset() - default to panic=10 and reboot=warm
 *
 * Context: The boot CPU, after the parameters are parsed.
 */
void __init perf_boot_prepare_reset(void)
{
	is_kept = true;
	if (!panic_timeout && !find_parameter("panic="))
		panic_timeout = PANIC_TIMEOUT_SECONDS;
	if (reboot_mode == REBOOT_COLD && !is_cold_requested())
		reboot_mode = REBOOT_WARM;
}

/* The EFI stub has asked the firmware to erase memory at the next reset, if it can. */
static int request_erasure(u8 enable)
{
	efi_char16_t *name = L"MemoryOverwriteRequestControl";
	efi_guid_t guid = OVERWRITE_CONTROL_GUID;
	unsigned long size = sizeof(enable);
	u32 attributes;
	u8 value;

	if (!IS_ENABLED(CONFIG_RESET_ATTACK_MITIGATION) || !efi_enabled(EFI_RUNTIME_SERVICES) ||
	    efi.get_variable(name, &guid, &attributes, &size, &value) || value == enable)
		return -ENOENT;
	if (!enable && security_locked_down(LOCKDOWN_PERF))
		return -EPERM;
	return efi.set_variable(name, &guid, attributes, sizeof(enable), &enable) ? -EIO : 0;
}

/* EFI runtime calls work from subsys_initcall() on. */
static int __init suspend_memory_erasure(void)
{
	int err = -ENOENT;

	if (!is_kept)
		return 0;

	mutex_lock(&perf_boot_lock);
	if (perf_boot_state == PERF_BOOT_RECORDING)
		err = request_erasure(false);
	is_erasure_suspended = !err;
	mutex_unlock(&perf_boot_lock);

	if (!err)
		pr_notice("keep= suspends RESET_ATTACK_MITIGATION until the recording stops\n");
	else if (err != -ENOENT)
		perf_boot_warn("'keep=' cannot work: RESET_ATTACK_MITIGATION erases memory (%d)",
			       err);
	return 0;
}
subsys_initcall_sync(suspend_memory_erasure);

/**
 * perf_boot_restore_memory_erasure() - let the firmware erase memory at a reset again
 *
 * Context: Process context, with perf_boot_lock held. May sleep.
 */
void perf_boot_restore_memory_erasure(void)
{
	lockdep_assert_held(&perf_boot_lock);
	if (is_erasure_suspended && request_erasure(true) == -EIO)
		pr_err("cannot restore RESET_ATTACK_MITIGATION\n");
}
