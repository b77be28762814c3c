# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2054
#
# All that differs between architectures. A new one needs a row here and
# configs/small.ARCH.config.

select_arch() {
	debian_suite='' backport_package='' needs_backport=''
	case $1 in
	x86_64)
		linux_arch=x86_64 debian_arch=amd64 triplet=x86_64-linux-gnu
		image=arch/x86/boot/bzImage
		qemu=qemu-system-x86_64 qemu_package=qemu-system-x86
		default_machine=q35 cpu=max arch_cmdline='console=ttyS0 reboot=t'
		;;
	arm64)
		linux_arch=arm64 debian_arch=arm64 triplet=aarch64-linux-gnu
		image=arch/arm64/boot/Image
		qemu=qemu-system-aarch64 qemu_package=qemu-system-arm
		default_machine=virt,gic-version=3 cpu=cortex-a72 arch_cmdline=console=ttyAMA0
		;;
	arm)
		linux_arch=arm debian_arch=armhf triplet=arm-linux-gnueabihf
		image=arch/arm/boot/zImage
		qemu=qemu-system-arm qemu_package=qemu-system-arm
		default_machine=virt,highmem=off cpu=cortex-a15 arch_cmdline=console=ttyAMA0
		;;
	riscv64)
		linux_arch=riscv debian_arch=riscv64 triplet=riscv64-linux-gnu debian_suite=trixie
		image=arch/riscv/boot/Image
		qemu=qemu-system-riscv64 qemu_package=qemu-system-misc
		# In the icount mode of Debian 12's QEMU, a hart that spins never lets another run.
		backport_package=qemu-system-riscv needs_backport=1
		default_machine=virt cpu=rv64 arch_cmdline=console=ttyS0
		;;
	i386)
		linux_arch=i386 debian_arch=i386 triplet=i686-linux-gnu
		image=arch/x86/boot/bzImage
		qemu=qemu-system-i386 qemu_package=qemu-system-x86
		default_machine=q35 cpu=max arch_cmdline='console=ttyS0 reboot=t'
		;;
	*)
		exit_with_error "unknown architecture '$1'; scripts/lib/arch.sh has the known ones"
		;;
	esac
}

# is_native: whether the selected architecture is the host's.
is_native() { [ "$debian_arch" = "$(dpkg --print-architecture)" ]; }
