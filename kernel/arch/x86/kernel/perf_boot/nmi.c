// SPDX-License-Identifier: GPL-2.0
/*
 * Samples the early boot, when interrupts are off, by having the IO-APIC deliver
 * the legacy timer as an NMI. All of this runs on the boot CPU, before any other.
 */

#include <linux/io.h>
#include <linux/perf_boot.h>
#include <asm/apic.h>
#include <asm/io_apic.h>
#include <asm/mach_traps.h>
#include <asm/nmi.h>
#include <asm/x86_init.h>

#include "early.h"

#define IOAPIC_SELECT		0x00
#define IOAPIC_WINDOW		0x10
#define IOAPIC_MAP_SIZE		0x20
#define IOAPIC_VERSION		0x01
#define IOAPIC_ENTRY_LOW	(0x10 + 2 * TIMER_PIN)
#define IOAPIC_ENTRY_HIGH	(IOAPIC_ENTRY_LOW + 1)

/* Each read is a round trip to the IO-APIC, which flushes an NMI message in flight. */
#define DRAINING_READS		4

bool perf_boot_nmi_unmasked __read_mostly;

static void __iomem *ioapic;		/* NULL unless the NMI is in use */
static u32 period __initdata;		/* requested, in ns */
static u32 interval __initdata;		/* the nearest that the timer supports */
static bool nmi_received __initdata;
static u8 error_reasons __initdata;	/* bits that indicate a new hardware error */
static struct IO_APIC_route_entry firmware_entry __initdata;

static u32 ioapic_read(unsigned int reg)
{
	writel(reg, ioapic + IOAPIC_SELECT);
	return readl(ioapic + IOAPIC_WINDOW);
}

static void ioapic_write(unsigned int reg, u32 value)
{
	writel(reg, ioapic + IOAPIC_SELECT);
	writel(value, ioapic + IOAPIC_WINDOW);
}

/**
 * perf_boot_nmi_mask() - mask or unmask the timer NMI
 * @mask: true to mask it, and to wait for an NMI in flight
 *
 * Context: The boot CPU, while the NMI is in use.
 */
void perf_boot_nmi_mask(bool mask)
{
	struct IO_APIC_route_entry entry = {
		.delivery_mode	= APIC_DELIVERY_MODE_NMI,
		.masked		= mask,
	};
	unsigned int i;

	perf_boot_nmi_unmasked = !mask;
	ioapic_write(IOAPIC_ENTRY_LOW, entry.w1);
	for (i = 0; mask && i < DRAINING_READS; i++)
		readl(ioapic + IOAPIC_WINDOW);
}

/**
 * perf_boot_early_nmi() - handle a timer NMI
 * @regs: the interrupted registers
 *
 * Context: NMI. Before trap_init() it is called by the early handler, where in_nmi() is false.
 */
void __init perf_boot_early_nmi(struct pt_regs *regs)
{
	u32 new_period;

	if (!ioapic)
		return;

	nmi_received = true;
	new_period = perf_boot_timer_nmi(regs, interval);
	if (unlikely(new_period != period)) {
		period = new_period;
		interval = perf_boot_timer_set(period);
	}
}

/*
 * Neither timer has a status bit, so every NMI is treated as a timer NMI unless the
 * chipset reports an error, which would not be signalled again.
 */
static int __init handle_nmi(unsigned int type, struct pt_regs *regs)
{
	if (error_reasons && (x86_platform.get_nmi_reason() & error_reasons))
		return NMI_DONE;

	perf_boot_early_nmi(regs);
	return NMI_HANDLED;
}

static const char * __init save_ioapic_entry(void)
{
	union IO_APIC_reg_01 version = { .raw = ioapic_read(IOAPIC_VERSION) };

	if (version.raw == U32_MAX || version.bits.entries < TIMER_PIN)
		return "no IO-APIC";

	firmware_entry.w1 = ioapic_read(IOAPIC_ENTRY_LOW);
	firmware_entry.w2 = ioapic_read(IOAPIC_ENTRY_HIGH);
	if (!firmware_entry.masked || firmware_entry.delivery_mode == APIC_DELIVERY_MODE_SMI)
		return "the firmware uses the timer's interrupt";
	return NULL;
}

static const char * __init arm_nmi(void)
{
	struct IO_APIC_route_entry target = { .destid_0_7 = boot_cpu_physical_apicid };
	phys_addr_t address;
	const char *reason = perf_boot_find_ioapic(&address);

	if (reason)
		return reason;
	ioapic = early_ioremap(address, IOAPIC_MAP_SIZE);
	if (!ioapic)
		return "no IO-APIC";

	reason = save_ioapic_entry();
	interval = reason ? 0 : perf_boot_timer_start(period);
	if (!interval) {
		early_iounmap(ioapic, IOAPIC_MAP_SIZE);
		ioapic = NULL;
		return reason ?: "no PIT or HPET to use";
	}

	/* Guests get no such errors, and the port is slow. If absent, it reads 0xff. */
	if (!boot_cpu_has(X86_FEATURE_HYPERVISOR))
		error_reasons = NMI_REASON_MASK & ~x86_platform.get_nmi_reason();
	register_nmi_handler(NMI_LOCAL, handle_nmi, 0, "perf_boot", __initdata);
	ioapic_write(IOAPIC_ENTRY_HIGH, target.w2);
	perf_boot_nmi_mask(false);
	return NULL;
}

/**
 * perf_boot_nmi_start() - start the timer NMI, or log why it cannot be used
 *
 * Context: The boot CPU, once the ACPI tables, the nodes and the crash kernel are set up.
 */
void __init perf_boot_nmi_start(void)
{
	const char *reason;

	period = perf_boot_nmi_period();
	reason = period ? arm_nmi() : NULL;
	if (reason)
		perf_boot_nmi_unavailable(reason);
}

/**
 * perf_boot_nmi_stop() - stop the timer NMI, and restore the firmware's configuration
 *
 * Context: The boot CPU, during early boot.
 */
void __init perf_boot_nmi_stop(void)
{
	if (!ioapic)
		return;

	perf_boot_nmi_mask(true);
	perf_boot_timer_stop();
	ioapic_write(IOAPIC_ENTRY_LOW, firmware_entry.w1);
	ioapic_write(IOAPIC_ENTRY_HIGH, firmware_entry.w2);
	unregister_nmi_handler(NMI_LOCAL, "perf_boot");
	early_iounmap(ioapic, IOAPIC_MAP_SIZE);
	ioapic = NULL;

	if (!nmi_received)
		perf_boot_nmi_unavailable("no timer NMI arrived");
}
