/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The values of the enumerated fields in a boot profile, for the kernel and perf alike.
 * Each list calls X(SYMBOL, "name") in the order of the values, from 0. Both the
 * order and the names are part of the file format, so only append to a list.
 */
#ifndef _UAPI_LINUX_PERF_BOOT_H
#define _UAPI_LINUX_PERF_BOOT_H

/* For the events boot:begin and boot:end. */
#define PERF_BOOT_SPAN_KINDS(X)			\
	X(PHASE,	"phase")		\
	X(INITCALL,	"initcall")		\
	X(PROBE,	"probe")		\
	X(ASYNC,	"async")		\
	X(MODULE,	"module")		\
	X(CPU,		"cpu")			\
	X(CPU_START,	"cpu-start")		\
	X(WORK,		"work")			\
	X(MARK,		"mark")			\
	X(EXEC,		"exec")

/* For the events wait-time and runnable. SPINNING is on the CPU, for a lock whose owner runs. */
#define PERF_BOOT_WAIT_KINDS(X)				\
	X(SLEEP,		"sleep")		\
	X(UNINTERRUPTIBLE,	"uninterruptible")	\
	X(IO,			"io")			\
	X(IDLE,			"idle")			\
	X(PREEMPTED,		"preempted")		\
	X(NEW,			"new")			\
	X(SPINNING,		"spinning")

/* Why a wait ended. TIMEOUT is the task's own deadline. PERIODIC is a timer that rearms itself. */
#define PERF_BOOT_WAIT_CAUSES(X)		\
	X(WAKEUP,	"wakeup")		\
	X(TIMEOUT,	"timeout")		\
	X(TIMER,	"timer")		\
	X(PERIODIC,	"periodic")

/* What a thread waited for or worked on, for the event boot:object. */
#define PERF_BOOT_OBJECT_CLASSES(X)		\
	X(ACPI_METHOD,	"acpi-method")		\
	X(FIRMWARE,	"firmware")		\
	X(MODULE,	"module-request")	\
	X(FILE_LOCK,	"file-lock")		\
	X(SOCKET,	"socket")		\
	X(DISK,		"disk")			\
	X(CGROUP,	"cgroup")		\
	X(MEMORY_HIGH,	"memory-high")		\
	X(REFAULT,	"refault")		\
	X(PIPE,		"pipe")			\
	X(BUS,		"bus")			\
	X(INTERRUPT,	"interrupt")		\
	X(TIMER,	"timer-callback")	\
	X(CONSOLE,	"console")		\
	X(MESSAGE,	"message")		\
	X(SCRIPT,	"script")		\
	X(DEVICE,	"device")		\
	X(DEFERRAL,	"deferral")		\
	X(MEMBERSHIP,	"membership")		\
	X(UEVENT,	"uevent")		\
	X(MONOTONIC,	"monotonic")		\
	X(JOIN,		"join")

/* The symbols of steps are this far below the end of the address space, where no code is. */
#define PERF_BOOT_STEP_SYMBOL_RANGE	0x8000

/* An X that turns a list into the initializer of an array of names. */
#define PERF_BOOT_KIND_NAME(symbol, name)	name,

#endif /* _UAPI_LINUX_PERF_BOOT_H */
