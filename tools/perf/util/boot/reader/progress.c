// SPDX-License-Identifier: GPL-2.0
/* A progress bar for a plain terminal. perf has one only for its TUI and GTK interfaces. */
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include "ui/progress.h"
#include "progress.h"

/* A smaller file is read before the bar could be seen. */
#define MIN_FILE_SIZE SZ_32M

static bool is_drawn;

static void draw_bar(struct ui_progress *progress)
{
	static const char bar[] = "################################";
	int percent = min(progress->curr, progress->total) * 100 / progress->total;
	int width = sizeof(bar) - 1;

	if (progress->total < MIN_FILE_SIZE)
		return;
	fprintf(stderr, "\rReading [%-*.*s] %3d%%", width, width * percent / 100, bar, percent);
	is_drawn = true;
}

static void erase_bar(void)
{
	if (is_drawn)
		fputs("\r\033[K", stderr);
	is_drawn = false;
}

void boot_progress__enable(void)
{
	static struct ui_progress_ops ops = { .update = draw_bar, .finish = erase_bar };

	if (isatty(STDERR_FILENO))
		ui_progress__ops = &ops;
}
