// SPDX-License-Identifier: GPL-2.0
/* Writing a name to the parameter firmware.request requests that firmware file. */

#include <linux/device.h>
#include <linux/firmware.h>
#include <linux/moduleparam.h>

#if IS_BUILTIN(CONFIG_FW_LOADER)
static int request_file(const char *name, const struct kernel_param *parameter)
{
	struct device *device = root_device_register("needs-firmware");
	const struct firmware *firmware;

	return PTR_ERR_OR_ZERO(device) ?: request_firmware(&firmware, name, device);
}
module_param_call(request, request_file, NULL, NULL, 0200);
#endif
