import assert from "node:assert/strict";
import { test } from "node:test";
import { Frame, ticksOf } from "../../assets/shared/chart.js";
import { Model } from "../../assets/signal/model.js";
import { family, nextPeak, peaksAt, snapped } from "../../assets/signal/peaks.js";
import { fromQuery, misfits, OPENING, toQuery, within, zoomed } from "../../assets/signal/view.js";

test("the address holds the whole view", () => {
  const view = {
    ...OPENING,
    recording: "a&b=c, ü/1.csv",
    time: [0.5, 2],
    axis: "orders",
    cursor: 0,
    versus: "cluster:2",
  };
  assert.deepEqual(fromQuery(toQuery(view)), [view, []]);
  assert.equal(toQuery(OPENING), "");
});

test("nonsense in a link is named, and the rest is kept", () => {
  const [view, unread] = fromQuery("time=3,1&band=1,x&range=,5&axis=furlongs&cursor=-4&scale=db");
  assert.deepEqual(view, { ...OPENING, scale: "db" });
  assert.deepEqual(unread, ["time", "range", "band", "axis", "cursor"]);
});

test("a range keeps its width at a limit, and never becomes a point", () => {
  assert.deepEqual(within([-2, 3], [0, 10], 1), [0, 5]);
  assert.deepEqual(within([8, 30], [0, 10], 1), [0, 10]);
  assert.deepEqual(within([4, 4], [0, 10], 1), [3.5, 4.5]);
  assert.deepEqual(zoomed([0, 100], 20, 4), [15, 40]);
});

const x = Array.from({ length: 1001 }, (_, i) => i / 2);
const lines = { x, y: x.map((hz) => ({ 100: 5, 200: 3, 230: 1, 400: 2 })[hz] ?? 0) };

test("the cursor snaps to a peak within reach, and steps from one to the next", () => {
  assert.equal(snapped(lines, 103, 4), 100);
  assert.equal(snapped(lines, 110, 4), 110);
  assert.deepEqual(
    [
      nextPeak(lines, 0, 1),
      nextPeak(lines, 200, 1),
      nextPeak(lines, 200, -1),
      nextPeak(lines, 400, 1),
    ],
    [100, 230, 100, undefined],
  );
});

test("only harmonics and sidebands that have a line get a dot", () => {
  const { harmonics, sidebands } = family(100, 30, [0, 500]);
  assert.deepEqual(peaksAt(lines, harmonics, 1), { x: [100, 200, 400], y: [5, 3, 2] });
  assert.deepEqual(peaksAt(lines, sidebands, 1).x, [230]);
});

test("ticks are round in the axis's own unit", () => {
  const axis = { range: [0, 100], title: "orders", factor: 1 / 25 };
  assert.deepEqual(ticksOf(axis, 2), [
    [0, "0"],
    [50, "2"],
    [100, "4"],
  ]);
  const frame = new Frame({ x: axis, y: axis }, 400, 200);
  assert.ok(Math.abs(frame.xAt(frame.across(37)) - 37) < 1e-9);
});

/** A model whose requests wait until they are answered by hand. */
function served(feeds) {
  const waiting = [];
  const model = new Model(
    (feed, request) => new Promise((resolve) => waiting.push({ feed, request, resolve })),
    feeds,
    100,
    () => {},
  );
  const answer = async (feed, value) => {
    waiting
      .splice(
        waiting.findIndex((each) => each.feed === feed),
        1,
      )[0]
      .resolve(value);
    await null;
  };
  return { model, waiting, answer };
}

const about = {
  id: "a",
  name: "a",
  fs: 12000,
  duration: 10,
  rpm: 1800,
  known: [],
  channels: [{ name: "DE" }, { name: "FE" }],
};
const verdict = { rpm: 1770, evidence: [{ channel: "FE", band: [3000, 4500], hz: 90 }] };

test("it opens on the diagnosis, and a drag sends only its newest band", async () => {
  const { model, waiting, answer } = served(["about", "verdict", "envelope"]);
  model.open({ ...OPENING });
  await answer("about", about);
  await answer("verdict", verdict);
  assert.deepEqual(
    [waiting[0].request.channel, waiting[0].request.band, model.shaft],
    ["FE", [3000, 4500], 29.5],
  );
  for (const low of [100, 200, 300]) model.setSpan("band", [low, 2000]);
  await answer("envelope", {});
  assert.deepEqual(
    waiting.map(({ request }) => request.band),
    [[300, 2000]],
  );
});

test("a late answer about the last recording is never shown as the next one's", async () => {
  const { model, waiting, answer } = served(["about", "verdict"]);
  model.open({ ...OPENING });
  await answer("about", about);
  model.open({ ...OPENING, recording: "b" });
  await answer("about", { ...about, id: "b", name: "b" });
  await answer("verdict", verdict);
  assert.equal(model.answers.verdict, undefined);
  assert.deepEqual(waiting[0].request, { recording: "b" });
});

test("a long recording is drawn before it is searched, and does not hold up the next", async () => {
  const { model, waiting, answer } = served(["about", "verdict", "spectrum", "envelope"]);
  model.open({ ...OPENING });
  await answer("about", { ...about, long: true });
  assert.deepEqual(
    waiting.map(({ feed }) => feed),
    ["spectrum"],
  );
  await answer("spectrum", {});
  assert.deepEqual(
    waiting.map(({ feed }) => feed),
    ["verdict"],
  );
  model.open({ ...OPENING, recording: "b" });
  await answer("about", { ...about, id: "b", name: "b" });
  assert.deepEqual(
    waiting.map(({ feed }) => feed),
    ["verdict", "spectrum"],
  );
});

test("a link is told what its recording lacks", () => {
  const about = { channels: [{ name: "DE" }], fs: 1000, duration: 2 };
  const fitting = { ...OPENING, channel: "DE", time: [1, 2.0001], band: [100, 500] };
  assert.deepEqual(misfits(fitting, about), [{}, []]);
  const [changes, sentences] = misfits(
    { ...OPENING, channel: "FE", time: [5, 9], band: [100, 800] },
    about,
  );
  assert.deepEqual(changes, { channel: null, time: null, band: [100, 500] });
  assert.match(sentences.join(" "), /no channel called FE.*5–9 s.*reset.*500 Hz.*cut/);
});
