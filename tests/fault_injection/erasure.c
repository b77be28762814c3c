// SPDX-License-Identifier: GPL-2.0
/* With erasure.on=1, provides the EFI variable that requests erasure, which OVMF refuses. */

#include <linux/efi.h>

#include "inject.h"

#ifdef CONFIG_RESET_ATTACK_MITIGATION
#define FIRST_GUID_BYTE	0xbe	/* of MemoryOverwriteRequestControl */

INJECT_OPTION(on);

static efi_get_variable_t *get_real_variable;
static u8 is_requested = 1;

static efi_status_t get_variable(efi_char16_t *name, efi_guid_t *vendor, u32 *attributes,
				 unsigned long *size, void *data)
{
	if (vendor->b[0] != FIRST_GUID_BYTE)
		return get_real_variable(name, vendor, attributes, size, data);

	*attributes = EFI_VARIABLE_NON_VOLATILE;
	*(u8 *)data = is_requested;
	return EFI_SUCCESS;
}

static efi_status_t set_variable(efi_char16_t *name, efi_guid_t *vendor, u32 attributes,
				 unsigned long size, void *data)
{
	is_requested = *(u8 *)data;
	pr_info("inject: erasure is %u\n", is_requested);
	return EFI_SUCCESS;
}

static int __init erasure_init(void)
{
	if (on) {
		get_real_variable = xchg(&efi.get_variable, get_variable);
		efi.set_variable = set_variable;
	}
	return 0;
}
arch_initcall(erasure_init);
#endif
