# SPDX-License-Identifier: GPL-2.0
obj-y += fixture.o options_test.o log_test.o merge_test.o recover_test.o names_test.o file_test.o
