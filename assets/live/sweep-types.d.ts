// What the server sends about other settings: the parameter map and the sliders' plateaus.

export interface Sliders {
  controls: {
    algorithm: string;
    parameters: { name: string; kind: string; value: number | number[] | null }[];
  };
  picture: { observer: { place: number[] } | null };
}

export type Measure = "n_clusters" | "silhouette" | "stability" | "agreement" | "ari";

export interface MapAxis {
  name: string;
  title: string;
  symbol: string;
  parameter: string;
  /** Which of the parameter's numbers it is, if that has several. */
  part: number | null;
  scale: string;
  stops: number[];
}

/** A measure is null where it is not defined. Stability is missing until it is worked out. */
export interface MapCell extends Partial<Record<Measure, number | null>> {
  column: number;
  row: number;
  n_clusters: number | null;
  same: boolean;
}

export interface MapAnswer {
  error?: string;
  axes: MapAxis[];
  offered: { name: string; title: string; partners: string[] }[];
  /** The values to set along with a cell's own. */
  held: Record<string, number | number[]>;
  measures: { name: Measure; title: string; help: string }[];
  cells: MapCell[];
  /** How many were clustered for a cell, and how many there are. */
  windows: [number, number];
}
