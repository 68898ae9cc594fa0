package io.bennu.engine.block;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;

/**
 * What is known of some changes without reading them. It only ever widens, by one thread; others
 * see at least the changes that were published to them.
 */
final class ChangeSummary {
  private int effects;
  private boolean irregular;
  private long minTimestamp = Long.MAX_VALUE;
  private long maxTimestamp = Long.MIN_VALUE;

  /** Returns the change's {@link Change#effects}. */
  int add(byte[] data, int change) {
    int own = Change.effects(data, change);
    effects |= own;
    irregular |= Change.isBackdated(data, change) || Change.isErase(data, change);
    long timestamp = Change.timestamp(data, change);
    minTimestamp = Math.min(minTimestamp, timestamp);
    maxTimestamp = Math.max(maxTimestamp, timestamp);
    return own;
  }

  ChangeSummary copy() {
    ChangeSummary copy = new ChangeSummary();
    copy.effects = effects;
    copy.irregular = irregular;
    copy.minTimestamp = minTimestamp;
    copy.maxTimestamp = maxTimestamp;
    return copy;
  }

  static ChangeSummary read(ByteReader in) {
    ChangeSummary summary = new ChangeSummary();
    summary.effects = in.getCount();
    summary.irregular = in.getBoolean();
    summary.minTimestamp = in.getLong();
    summary.maxTimestamp = in.getLong();
    return summary;
  }

  void write(ByteWriter out) {
    out.putCount(effects);
    out.putBoolean(irregular);
    out.putLong(minTimestamp);
    out.putLong(maxTimestamp);
  }

  /** False only if no change has one of these {@link Change#effects}. */
  boolean mayHave(int someEffects) {
    return (effects & someEffects) != 0;
  }

  long minTimestamp() {
    return minTimestamp;
  }

  long maxTimestamp() {
    return maxTimestamp;
  }

  /** Whether a read sees none of the changes, by their dates alone. */
  boolean isTooLateFor(Visibility read) {
    return minTimestamp > read.upTo() && !irregular;
  }

  /** Whether, for this read, a later change to a cell always wins and no date hides any. */
  boolean isInOrderFor(Visibility read) {
    return maxTimestamp <= read.upTo() && !irregular;
  }
}
