// A task as bearing_core/lessons/student_tasks.py tells it.
export type Page = "" | "tune" | "signal";

export interface Task {
  lesson: string;
  heading: string;
  id: string;
  /** HTML that the server has made harmless, as is `see`, which is empty until it is ticked. */
  do: string;
  see: string;
  asks: boolean;
  on: Page;
  recording: { name: string; link: string } | null;
  shows: boolean;
  values: Record<string, unknown> | null;
  press: "" | "listen" | "play";
  ticked: boolean;
  answer: string;
  note: string;
}

export interface Reply {
  tasks?: Task[];
  /** The part of Show me that is the browser's to do. */
  view?: Record<string, string> | null;
  error?: string;
  unreachable?: boolean;
}

/** What the page around a list does for its tasks. */
export interface Surroundings {
  page: Page;
  /** Whether a lecturer sees the work. */
  watched: boolean;
  show(task: Task): void;
  /** Go to the task's page, and its recording. */
  open(task: Task): void;
  isOpen(task: Task): boolean;
  /** Go to the text of its lesson. */
  read?(task: Task): void;
  turned?(task: Task): void;
}
