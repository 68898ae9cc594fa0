package io.bennu.engine.compaction;

/** How much of a tablet a compaction rewrites. */
public enum Depth {
  /** Writes the delta out: new rows as a run, changes as patches. Merges only what has piled up. */
  MINOR,
  /** Leaves one run without patches. Groups that need no change are kept as they are. */
  MERGE,
  /** A merge that also rewrites every group that has history, to drop what has expired. */
  MAJOR
}
