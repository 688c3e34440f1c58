// What a live figure holds. It is made in bearing_core/api/tune/live_figure.py.
import type { Inputs } from "../engine/types.js";
import type { Answer, Scene } from "../live/types.js";

export interface Contents {
  title: string;
  scene: Scene & { simulated: boolean };
  saved: Answer & { controls: { title: string } };
  /** By palette slot. */
  names: Record<number, string>;
  stability: Record<"error" | "value" | "reading" | "others" | "notice", unknown>;
  windows: {
    files: string[];
    fileCodes: Int32Array;
    /** In seconds if `timed`, or else the row of the table. */
    starts: Float32Array;
    timed: boolean;
    /** Each window's best membership, of 255. It is empty unless the clusters are fuzzy. */
    best: Uint8Array;
  };
  /** Both are null where the engine cannot refit the method. */
  inputs: Inputs | null;
  worker: string | null;
}
