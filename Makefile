# SPDX-License-Identifier: GPL-2.0

# Only a LINUX on the command line counts: some users keep one in their environment.
SERIES = $(if $(and $(LINUX),$(filter command,$(origin LINUX))),local,6.12)
ARCH = x86_64
CONFIG = small
FLAG = perf=boot,freq=1khz,size=16MB
MEM = 8G
# QEMU's icount mode runs CPUs in turn, which a profile shows as stalls.
CPUS = 1
PREFIX = /usr/local
TARGETS = $(SERIES)-$(ARCH)

# Recipes read these from the environment, where no character needs quoting.
export LINUX CONFIG T FLAG MEM CPUS PREFIX DESTDIR

.PHONY: help demo apply unapply install install-perf-boot kernel perf test test-debug test-all lint bench series dist
.SILENT:

help:
	sed -n 's/^## \?//p' Makefile

## make demo               build, boot in QEMU, and report (FLAG, MEM, CPUS, ARCH, SERIES)
## make demo LINUX=DIR     the same with a copy of your tree (CONFIG=FILE is your .config)
demo:
	scripts/demo $(SERIES) $(ARCH) "$$CONFIG" "$$FLAG" "$$MEM" "$$CPUS"

## make apply LINUX=DIR    add perf=boot to a Linux tree, or update it there
## make unapply LINUX=DIR  take it out again
apply unapply:
	scripts/source/apply $(if $(filter unapply,$@),--undo) "$${LINUX:?name a Linux tree, as in: make $@ LINUX=~/linux}"

## make install            install perf, perf-boot, man pages and the systemd unit (PREFIX, DESTDIR, SERIES)
## make install-perf-boot  the same without perf, which leaves the distribution's in use
install install-perf-boot:
	scripts/install $(if $(filter install-perf-boot,$@),--perf-boot-only) $(SERIES) "$$PREFIX" "$$DESTDIR"

## make kernel             build a test kernel (SERIES, ARCH, CONFIG)
kernel:
	scripts/build-kernel $(SERIES) $(ARCH) "$$CONFIG"

## make perf               build a static patched perf (SERIES, ARCH)
perf:
	scripts/build-perf $(SERIES) $(ARCH)

## make test               run the tests (SERIES or LINUX and CONFIG, ARCH; T=PATTERN selects)
## make test-debug         those that need a kernel with lockdep and KUnit
## make test-all           the slow ones too, on every series and architecture
test-all: TARGETS = 6.12-x86_64 6.12-arm64 6.12-arm 6.12-riscv64 7.3-x86_64 7.3-arm64 6.1-x86_64 6.1-arm64
test-all: SELECTION = --full
test-debug: SELECTION = --debug-kernel
test test-debug test-all:
	scripts/test $(SELECTION) $(addprefix --target=,$(TARGETS)) -v -k "$$T"

## make lint               run the linters (SERIES, ARCH; CHECKS selects)
lint:
	scripts/lint $(SERIES) $(ARCH) $(CHECKS)

## make bench              measure the project beside its peers (T=PATTERN selects)
bench: TARGETS = $(addprefix $(SERIES)-,x86_64 arm64 arm riscv64)
bench:
	scripts/test --full $(addprefix --target=,$(TARGETS)) -n 0 -s -k "$$T" bench

## make series             write a patch series to series/SERIES
series:
	scripts/series $(SERIES) series/$(SERIES)

## make dist               pack the last commit into a tarball
dist:
	name=perf-boot-$$(git describe --tags --always) && \
	git archive --prefix="$$name/" -o "$$name.tar.gz" HEAD && echo "$$name.tar.gz"

##
## SERIES is 6.12 (the default), 7.3 or 6.1; ARCH is x86_64 (the default), arm64, arm or riscv64,
## and for demo and kernel also i386. With ARCH=arm, the demo boots a board from an SD card.
## Sources and builds are kept in PERF_BOOT_CACHE, by default ~/.cache/perf-boot.
