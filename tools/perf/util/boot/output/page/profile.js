// SPDX-License-Identifier: GPL-2.0
// Decodes the data that html.c writes. Times are in ns, and an index of -1 stands for none.

/**
 * @typedef {object} Span
 * @property {string} kind
 * @property {string} name
 * @property {string} detail
 * @property {string} title
 * @property {number} start
 * @property {number} end
 * @property {number} thread
 * @property {number} depth
 * @property {number} blocked
 * @property {number} runnable
 * @property {number} [result]
 * @property {string} [deferralReason]
 * @property {boolean} [open]
 * @property {boolean} [mark]
 * @property {number} [queueTime]
 * @property {number} [queuer]
 * @property {string} [queuerFunction]
 *
 * @typedef {object} PathEntry a row of the report
 * @property {string} name
 * @property {"work" | "spin" | "sleep" | "queued" | "unknown"} kind
 * @property {string} location
 * @property {number} time
 * @property {boolean} [isRemainder]
 * @property {boolean} [isDelay]
 * @property {string} [waiter]
 * @property {number} [waitedTime]
 * @property {string} [detail]
 * @property {string} [channel]
 * @property {string} [queuedBy]
 * @property {string} [wokenBy]
 * @property {string} [advice]
 * @property {string} [heldCpu]
 * @property {string} [idleCpu]
 * @property {string} [device]
 * @property {number} [unit]
 * @property {number} [unitTime]
 * @property {boolean} [isInUnit] if false, it delayed the unit
 * @property {number} [savings]
 * @property {string} [nextCritical]
 * @property {string} [nextUnit]
 *
 * @typedef {object} Unit
 * @property {string} name
 * @property {string} kind
 * @property {string} [result]
 * @property {boolean} isPending
 * @property {boolean} hasFailed
 * @property {boolean} isInChain
 * @property {number} start
 * @property {number} end 0 if it has none
 * @property {number} time
 * @property {number} pathTime
 * @property {number[]} after
 * @property {number} wantedBy
 * @property {Record<string, number>} shares by activity
 * @property {string} [cause]
 * @property {string} [causeKind]
 * @property {?string} [causeFunction]
 * @property {number} [causeTime]
 *
 * @typedef {object} CommonCause
 * @property {string} name
 * @property {number} frame
 * @property {number} time
 * @property {number} rowCount
 * @property {string} [advice]
 *
 * @typedef {object} Crash
 * @property {string} reason
 * @property {number[]} openSpans
 * @property {{thread: number, frame: number, time: number, cpu?: string}[]} states
 *
 * @typedef {object} ThreadData
 * @property {number} pid
 * @property {number} tid
 * @property {number} leader the first thread of its process
 * @property {number} parent
 * @property {boolean} user
 * @property {number} exitTime
 * @property {{start: number, name: string}[]} names
 * @property {number[]} intervals
 * @property {number[]} waits
 * @property {number[]} holders
 * @property {string[]} holderLabels
 * @property {number[]} objects
 * @property {number[]} uevents
 * @property {number[]} units
 * @property {number[]} tracepoints
 * @property {number[]} tracedCalls
 *
 * @typedef {object} Profile
 * @property {string} release
 * @property {string} arch
 * @property {string} options
 * @property {string} memory
 * @property {number} cpuCount
 * @property {{name: string, ns: number}[]} before the parts of the time before the kernel, in order
 * @property {number} total the finish, or with --from-reset its time since reset
 * @property {number} initTime
 * @property {number} lastJobEnd
 * @property {number} finish
 * @property {boolean} finished
 * @property {string} until
 * @property {number} end
 * @property {number} sampleCount
 * @property {number} sampleInterval
 * @property {string[]} warnings
 * @property {string[]} activities
 * @property {string[]} functions
 * @property {number[]} frames
 * @property {{name: string, caller: ?string, count: number, irq?: boolean}[]} sites
 * @property {PathEntry[]} entries
 * @property {number[]} path
 * @property {number[]} pathCalls
 * @property {number[]} steps
 * @property {CommonCause[]} commonCauses
 * @property {{entry: number, bootTime: number}[]} plan
 * @property {string} replayLimits
 * @property {Crash} [crash]
 * @property {Unit[]} units
 * @property {Span[]} spans
 * @property {{title: string, detail?: string, bytes?: number, result?: number}[]} objects
 * @property {ThreadData[]} threads
 * @property {number[][]} cpus
 */

/** @type {Profile} */
const profile = JSON.parse(document.getElementById("data").textContent);

document.getElementById("data").remove();

const callChains = new CallChains(profile.frames, profile.functions);

// The activities before IDLE_LOOP are on a CPU.
const UNSAMPLED = profile.activities.indexOf("unsampled");
const IDLE_LOOP = profile.activities.indexOf("idle loop");
const NO_WORK = profile.activities.indexOf("no work");

const isIdle = activity => activity === IDLE_LOOP || activity === NO_WORK;

class Thread {
	/** @type {ThreadLane} */
	lane;
	/** @type {ProcessSubject} */
	process;
	/** @type {Color} */
	color;

	/**
	 * @param {ThreadData} data
	 * @param {number} id
	 */
	constructor(data, id) {
		this.id = id;
		this.pid = data.pid;
		this.tid = data.tid;
		this.leaderId = data.leader;
		this.parentId = data.parent;
		this.user = data.user;
		this.exitTime = data.exitTime;
		this.names = data.names;
		this.title = this.getTitleAt(Infinity);
		this.waits = Track.decode(
			data.waits,
			"blocked",
			"frame", // the innermost one that is not a primitive
			"waker",
			"wakerFrame",
			"byInterrupt",
			"byTimeout",
			"forked",
			"cpu",
			"open",
		);
		this.intervals = Track.decode(data.intervals, "activity", "frame");
		this.holders = Track.decode(data.holders, "thread", "label", "cpu", "idleCpu");
		this.holderLabels = data.holderLabels;
		this.objects = Track.decode(data.objects, "object");
		this.uevents = Track.decode(data.uevents, "object");
		this.units = Track.decode(data.units, "unit");
		this.tracepoints = Track.decode(data.tracepoints, "site");
		this.tracedCalls = Track.decode(data.tracedCalls, "site");
		/** @type {NamedTrack} */
		this.states = new Track("activity");
		/** @type {NamedTrack[]} one for each depth */
		this.spans = [];
		// The time of the critical path that is attributed to this thread.
		this.critical = new Track();
		// The time in which the path passes through this thread.
		this.steps = new Track();
		this.criticalTime = 0;
		this.cpuTime = 0;
		this.indexIntervals();
	}

	getNameAt(time) {
		return (this.names.findLast(({ start }) => start <= time) ?? this.names[0]).name;
	}

	getTitleAt(time) {
		return this.getNameAt(time) + (this.tid ? ` [${this.tid}]` : "");
	}

	findUnitAt(time) {
		return units[this.units.unit[this.units.findIndexAt(time)]];
	}

	// The unit that its lane is in. Process 1 works for many, and is in none.
	get mainUnit() {
		return this.pid === 1 ? undefined : units[this.units.unit.at(-1)];
	}

	// Return the span that has depth enclosing spans at time, or undefined.
	findSpanAt(time, depth) {
		const track = this.spans[depth];

		return track?.span[track.findIndexAt(time)];
	}

	indexIntervals() {
		const { start, end, activity, frame, length } = this.intervals;

		// For each interval, the number of frames that continue from the previous one.
		this.sharedDepths = new Uint16Array(length + 1);
		this.depth = 0;
		for (let i = 0; i < length; i++) {
			const idle = activity[i] === IDLE_LOOP;

			if (
				i &&
				start[i] === end[i - 1] &&
				idle === (activity[i - 1] === IDLE_LOOP)
			)
				this.sharedDepths[i] = callChains.countShared(
					frame[i - 1],
					frame[i],
				);
			this.depth = Math.max(this.depth, callChains.getLength(frame[i]));
			if (activity[i] < IDLE_LOOP) this.cpuTime += end[i] - start[i];
			this.states.extend(start[i], end[i], activity[i]);
		}
	}
}

const threads = profile.threads.map((thread, id) => new Thread(thread, id));
const cpus = profile.cpus.map(cpuTrack => Track.decode(cpuTrack, "thread"));
const path = Track.decode(profile.path, "entry", "thread", "waiter");
const pathCalls = Track.decode(profile.pathCalls, "frame");
const steps = Track.decode(profile.steps, "thread", "unit");
const phases = new Track("span");
const marks = new Track("span");

/** @returns {Span} one that the profile does not have, and that belongs to no thread */
function createSpan(kind, name, start, end) {
	return {
		kind,
		name,
		title: name,
		detail: "",
		start,
		end,
		thread: -1,
		depth: 0,
		blocked: 0,
		runnable: 0,
		mark: kind === "mark",
	};
}

// Firmware, loader and decompression are at negative times.
const EARLIEST_TIME = -profile.before.reduce((sum, part) => sum + part.ns, 0);
const allSpans = [...profile.spans];

profile.before.reduce((start, { name, ns }) => {
	allSpans.push({
		...createSpan("phase", name, start, start + ns),
		title: `before the kernel: ${name}`,
	});
	return start + ns;
}, EARLIEST_TIME);
if (
	profile.finish < profile.end &&
	!allSpans.some(
		({ mark, start, end }) => mark && start <= profile.finish && profile.finish <= end,
	)
)
	allSpans.push(
		createSpan("mark", `finish: ${profile.until}`, profile.finish, profile.finish),
	);

for (const span of allSpans.sort((a, b) => a.start - b.start || a.end - b.end)) {
	const thread = threads[span.thread];

	while (thread?.spans.length <= span.depth) thread.spans.push(new Track("span"));
	if (thread || !span.mark)
		(thread ? thread.spans[span.depth] : phases).add(span.start, span.end, span);
	if (span.mark) marks.add(span.start, span.start, span);
}

path.forEachInRange(0, Infinity, (pathIndex, start, end) => {
	const thread = threads[path.thread[pathIndex]];

	thread.critical.unite(start, end);
	thread.criticalTime += end - start;
});

steps.forEachInRange(0, Infinity, (index, start, end) =>
	threads[steps.thread[index]].steps.unite(start, end),
);

profile.threads = profile.frames = profile.cpus = null;
profile.path = profile.pathCalls = profile.steps = null;
