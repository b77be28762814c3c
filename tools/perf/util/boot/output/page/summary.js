// SPDX-License-Identifier: GPL-2.0
// The panel's contents without a selection: the conclusions of the report.

/**
 * Name the unit that has the most of entry, and its part unless that is nearly all.
 * @param {PathEntry} entry
 */
function formatUnitShare({ unit, unitTime, isInUnit, time }) {
	if (!units[unit] || unitTime <= time / 10) return "";
	const part = unitTime > time * 0.9 ? "" : `${formatDuration(unitTime)} of it `;

	return `${part}${isInUnit ? "in" : "delayed"} ${units[unit].name}`;
}

/**
 * @param {EntrySubject} subject
 * @returns {ListItem}
 */
function describeEntry(subject) {
	const { entry } = subject,
		savings = formatSavings(entry);

	return {
		...describeSubject(subject),
		time: entry.time,
		share: entry.time / profile.finish,
		note: joinParts(
			`${formatPercent(entry.time, profile.finish)} ${entry.kind} in ${entry.location}`,
			formatUnitShare(entry),
		),
		remarks: [
			entry.detail,
			savings && `Saves ${savings}`,
			entry.advice && `Try: ${entry.advice}`,
		],
	};
}

/** @param {Crash} crash */
function createCrashSections({ reason, openSpans, states }) {
	const describeSpan = id => {
		const { title, thread, depth, start, end } = profile.spans[id];

		return {
			name: title,
			time: end - start,
			note: `open in ${threads[thread].title}`,
			action: () =>
				view.jump(
					threads[thread].lane.spans[depth].findBoxAt(
						end - 1,
						Infinity,
					),
				),
		};
	};
	/** @param {Crash["states"][number]} state */
	const describeLastState = ({ thread, frame, time, cpu }) => ({
		name: threads[thread].title,
		note: joinParts(
			cpu ? `on ${cpu}` : `blocked since ${formatTime(time)}`,
			frame >= 0 && `in ${callChains.getName(frame)}`,
		),
		action: () =>
			view.follow(threads[thread].lane.head.findBoxAt(profile.end, Infinity)),
	});

	return createElement(
		"section",
		createElement("h2", `Where it ended: ${reason} at ${formatDuration(profile.end)}`),
		createList(openSpans, describeSpan),
		createList(states, describeLastState, 4),
	);
}

function getProfileProperties() {
	const { initTime, finish } = profile;

	return {
		"Until": profile.until,
		"Before the kernel": joinParts(
			...profile.before.map(({ name, ns }) => `${formatDuration(ns)} ${name}`),
		),
		"After that":
			initTime > 0 &&
			finish > initTime &&
			`${formatDuration(initTime)} in the kernel, ${formatDuration(finish - initTime)} in user space`,
		"Last job": profile.lastJobEnd && `ended at ${formatDuration(profile.lastJobEnd)}`,
		"Samples": `${formatNumber(profile.sampleCount)}, ${formatDuration(profile.sampleInterval)} apart`,
		"Options": profile.options,
	};
}

function createPlanSection() {
	const list = createList(profile.plan, ({ entry, bootTime }, index) => ({
		...describeSubject(catalog.entries[entry]),
		name: `${index ? "also without" : "without"} row ${entry + 1}, ${catalog.entries[entry].name}`,
		time: bootTime + profile.total - profile.finish,
		share: bootTime / profile.finish,
	}));

	return createSection(
		"Plan: the predicted boot time",
		list && [list, createElement("p", profile.replayLimits)],
	);
}

function createSummary() {
	/** @param {CommonCause} cause */
	const describeCause = ({ name, frame, time, rowCount, advice }) => ({
		name,
		time,
		share: time / profile.finish,
		note: `in ${formatCount(rowCount, "row")}`,
		remarks: [advice && `Try: ${advice}`],
		action: () => view.jump(catalog.getFunction(frame)),
	});
	const describeUnit = subject => ({
		...describeSubject(subject),
		time: subject.unit.pathTime,
		share: subject.unit.pathTime / profile.finish,
		note: subject.note,
	});
	const criticalUnits = units
		.filter(({ unit }) => unit.pathTime)
		.sort((a, b) => b.unit.pathTime - a.unit.pathTime);

	return [
		profile.crash && createCrashSections(profile.crash),
		createElement(
			"section.rows",
			createElement("h2", "What the boot waited for"),
			createList(catalog.entries, describeEntry, REPORT_ROW_COUNT),
		),
		createPlanSection(),
		createSection(
			"Common causes, within those rows",
			createList(profile.commonCauses, describeCause),
		),
		createSection(
			"Units, by time on the critical path",
			createList(criticalUnits, describeUnit),
		),
		createKindsSection(catalog.boot),
		createSection("The profile", createPropertyList(getProfileProperties())),
	];
}
