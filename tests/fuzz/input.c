// SPDX-License-Identifier: GPL-2.0
/* Fuzzes the decoders of a console's log and of the stream. An input is the file itself. */
#include <stdio.h>
#include "util/boot/file/encodings.h"
#include "util/boot/file/stream.h"
#include "fuzz.h"

int fuzz_one(const unsigned char *data, size_t size)
{
	const struct boot_encoding *encoding = boot_encoding__detect((const char *)data, size);
	FILE *out = tmpfile();

	require(out);
	if (encoding)
		boot_encoding__decode(encoding, (const char *)data, size, fileno(out));
	else if (boot_stream__has_header(data, size))
		boot_stream__convert(data, size, out);
	require(!fclose(out));
	return 0;
}
