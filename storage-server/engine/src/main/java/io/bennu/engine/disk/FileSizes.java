package io.bennu.engine.disk;

/** The sizes at which files take no more. They are not part of the format; tests use tiny ones. */
record FileSizes(long segmentBytes, int pageFileBytes) {
  static final FileSizes DEFAULT = new FileSizes(Log.REPLAY_BYTES, 64 << 20);
}
