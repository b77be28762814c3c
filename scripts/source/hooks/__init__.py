# SPDX-License-Identifier: GPL-2.0
"""Places the hooks of perf=boot in a Linux tree. It runs on Python 3.8 and later."""
