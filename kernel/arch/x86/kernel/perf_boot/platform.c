// SPDX-License-Identifier: GPL-2.0
/*
 * Decides whether a timer NMI is safe on this machine, and finds its route in
 * the firmware's tables. The kernel itself reads most of this only later.
 */

#include <linux/acpi.h>
#include <linux/cc_platform.h>
#include <linux/crash_dump.h>
#include <linux/io.h>
#include <linux/pci_ids.h>
#include <linux/pci_regs.h>
#include <linux/string.h>
#include <asm/apic.h>
#include <asm/io_apic.h>
#include <asm/pci-direct.h>
#include <asm/time.h>
#include <asm/x86_init.h>
#include <xen/xen.h>

#include "base/compat.h"
#include "early.h"

#define VTD_GLOBAL_STATUS	0x1c
#define VTD_REMAPPING_ON	BIT(25)
#define AMD_IOMMU_CONTROL	0x18
#define AMD_IOMMU_ON		BIT(0)
#define IVRS_HEADER_SIZE	48
#define HOST_BRIDGE_SLOT	0x00
#define ATI_SMBUS_SLOT		0x14
#define BAYTRAIL_HOST_BRIDGE	(0x0f00 << 16 | PCI_VENDOR_ID_INTEL)
#define HYPERVISOR_LEAF		0x40000000

/* The callbacks of the ACPI table parsers take no context argument. */
static phys_addr_t found_ioapic __initdata;
static u32 found_gsi __initdata;
static u16 found_flags __initdata;
static phys_addr_t found_hpet __initdata;
static bool remapping __initdata;

/* A register that cannot be mapped counts as set. */
static bool __init test_register_bit(phys_addr_t address, u32 bit)
{
	void __iomem *reg = NULL;
	bool set;

	/* A bogus address in a table would end in a page fault. */
	if (!(address >> boot_cpu_data.x86_phys_bits) && IS_ALIGNED(address, sizeof(u32)))
		reg = early_ioremap(address, sizeof(u32));
	if (!reg)
		return true;

	set = readl(reg) & bit;
	early_iounmap(reg, sizeof(u32));
	return set;
}

/* The entries of the DMAR and the IVRS both have their length at offset 2. */
#define for_each_iommu_entry(entry, table, first)					\
	for (entry = (void *)(table) + (first);						\
	     (void *)((entry) + 1) <= (void *)(table) + (table)->length &&		\
	     ((struct acpi_dmar_header *)(entry))->length;				\
	     entry = (void *)(entry) + ((struct acpi_dmar_header *)(entry))->length)

static int __init check_intel_iommus(struct acpi_table_header *table)
{
	struct acpi_dmar_hardware_unit *unit;

	for_each_iommu_entry(unit, table, sizeof(struct acpi_table_dmar)) {
		if (unit->header.type == ACPI_DMAR_TYPE_HARDWARE_UNIT && unit->address)
			remapping |= test_register_bit(unit->address + VTD_GLOBAL_STATUS,
						       VTD_REMAPPING_ON);
	}
	return 0;
}

static int __init check_amd_iommus(struct acpi_table_header *table)
{
	struct acpi_ivrs_hardware_10 *unit;

	for_each_iommu_entry(unit, table, IVRS_HEADER_SIZE) {
		if ((unit->header.type == ACPI_IVRS_TYPE_HARDWARE1 ||
		     unit->header.type == ACPI_IVRS_TYPE_HARDWARE2 ||
		     unit->header.type == ACPI_IVRS_TYPE_HARDWARE3) && unit->base_address)
			remapping |= test_register_bit(unit->base_address + AMD_IOMMU_CONTROL,
						       AMD_IOMMU_ON);
	}
	return 0;
}

static int __init parse_override(union acpi_subtable_headers *header, const unsigned long end)
{
	struct acpi_madt_interrupt_override *override = (void *)header;

	if (!BAD_MADT_ENTRY(override, end) && !override->bus && !override->source_irq) {
		found_gsi = override->global_irq;
		found_flags = override->inti_flags;
	}
	return 0;
}

static int __init parse_ioapic(union acpi_subtable_headers *header, const unsigned long end)
{
	struct acpi_madt_io_apic *ioapic = (void *)header;

	if (!BAD_MADT_ENTRY(ioapic, end) && !ioapic->global_irq_base && !found_ioapic)
		found_ioapic = ioapic->address;
	return 0;
}

/* The device's id above its vendor's, or all ones. */
static u32 __init read_chipset_id(u8 slot)
{
	if (!IS_ENABLED(CONFIG_PCI) || !early_pci_allowed())
		return U32_MAX;
	return read_pci_config(0, slot, 0, PCI_VENDOR_ID);
}

/* Compares the first four bytes of the CPUID signature; the kernel may lack guest support. */
static bool __init is_hypervisor(const char *hypervisor)
{
	u32 signature = boot_cpu_has(X86_FEATURE_HYPERVISOR) ? cpuid_ebx(HYPERVISOR_LEAF) : 0;

	return !memcmp(&signature, hypervisor, sizeof(signature));
}

static const char * __init check_platform(void)
{
	if (is_kdump_kernel())
		return "kdump kernel";
	if (xen_pv_domain() || cc_platform_has(CC_ATTR_GUEST_MEM_ENCRYPT))
		return "Xen PV or a confidential guest";
	if (perf_boot_uses_fred())
		return "FRED";
	/* A virtual timer may hold back or repeat a tick until its EOI, and an NMI has none. */
	if (boot_cpu_has(X86_FEATURE_HYPERVISOR) && !is_hypervisor("TCGT") &&
	    !is_hypervisor("KVMK"))
		return "the hypervisor's timers are not known to work";
	/* Hardware-reduced ACPI and similar platforms, where the kernel avoids these ports. */
	if (x86_init.timers.timer_init != hpet_time_init)
		return "the platform has no legacy timer";
	/*
	 * Many boards with these name a pin that is not the timer's, among them the
	 * 64-bit ones of acpi_dmi_table_late[]. early_quirks() may not have run yet.
	 */
	if (lower_16_bits(read_chipset_id(HOST_BRIDGE_SLOT)) == PCI_VENDOR_ID_NVIDIA ||
	    lower_16_bits(read_chipset_id(ATI_SMBUS_SLOT)) == PCI_VENDOR_ID_ATI)
		return "the chipset's timer route is not reliable";
	return NULL;
}

static const char * __init check_apic(void)
{
	u64 base;

	if (acpi_disabled || acpi_noirq || !acpi_lapic || acpi_skip_timer_override)
		return "ACPI does not route interrupts";
	if (apic_is_disabled || ioapic_is_disabled || !boot_cpu_has(X86_FEATURE_APIC))
		return "no APIC";

	base = native_read_msr(MSR_IA32_APICBASE);
	if (!(base & MSR_IA32_APICBASE_ENABLE))
		return "no APIC";
	if ((base & X2APIC_ENABLE) || boot_cpu_physical_apicid > 254)
		return "x2APIC";

	acpi_table_parse(ACPI_SIG_DMAR, check_intel_iommus);
	acpi_table_parse(ACPI_SIG_IVRS, check_amd_iommus);
	return remapping ? "interrupt remapping may be on" : NULL;
}

/**
 * perf_boot_find_ioapic() - check that the timer NMI is safe, and locate its IO-APIC
 * @address: receives the IO-APIC's physical address
 *
 * Context: The boot CPU, during early boot.
 * Return: NULL, or the reason why the NMI must not be used.
 */
const char * __init perf_boot_find_ioapic(phys_addr_t *address)
{
	const char *reason = check_platform() ?: check_apic();

	if (reason)
		return reason;

	acpi_table_parse_madt(ACPI_MADT_TYPE_INTERRUPT_OVERRIDE, parse_override, 0);
	/* With no override it should be on pin 0, but that is often the PIC's. */
	if (found_gsi != TIMER_PIN)
		return "the firmware does not route the timer to pin 2";
	/* An NMI must be edge-triggered. Other flags here are a known firmware bug. */
	if ((found_flags & ACPI_MADT_TRIGGER_MASK) > ACPI_MADT_TRIGGER_EDGE ||
	    (found_flags & ACPI_MADT_POLARITY_MASK) > ACPI_MADT_POLARITY_ACTIVE_HIGH)
		return "the timer's interrupt is not a rising edge";

	acpi_table_parse_madt(ACPI_MADT_TYPE_IO_APIC, parse_ioapic, 0);
	*address = found_ioapic;
	return found_ioapic ? NULL : "no IO-APIC";
}

/**
 * perf_boot_may_use_pit() - test whether the PIT can generate periodic NMIs
 *
 * Context: The boot CPU, during early boot.
 * Return: false on KVM, whose PIT sends no further tick before an EOI.
 */
bool __init perf_boot_may_use_pit(void)
{
	return !is_hypervisor("KVMK");
}

static int __init parse_hpet(struct acpi_table_header *table)
{
	struct acpi_table_hpet *hpet = (void *)table;

	/* Some firmware has the address in the wrong half. */
	if (table->length >= sizeof(*hpet) && !upper_32_bits(hpet->address.address) &&
	    hpet->address.space_id == ACPI_ADR_SPACE_SYSTEM_MEMORY)
		found_hpet = hpet->address.address;
	return 0;
}

static bool __init hpet_is_forbidden(void)
{
	/* The kernel parses these later. Treat any of them as disabling the HPET. */
	if (strstr(boot_command_line, "nohpet") || strstr(boot_command_line, "hpet="))
		return true;

	/*
	 * The only chipset for which early_quirks() disables the HPET. The kernel also
	 * avoids an HPET that stops in PC10, but no CPU idles this early.
	 */
	return read_chipset_id(HOST_BRIDGE_SLOT) == BAYTRAIL_HOST_BRIDGE;
}

/**
 * perf_boot_find_hpet() - locate an HPET that may be used
 *
 * Context: The boot CPU, during early boot.
 * Return: its physical address, or 0.
 */
phys_addr_t __init perf_boot_find_hpet(void)
{
	if (hpet_is_forbidden())
		return 0;
	acpi_table_parse(ACPI_SIG_HPET, parse_hpet);
	return found_hpet;
}
