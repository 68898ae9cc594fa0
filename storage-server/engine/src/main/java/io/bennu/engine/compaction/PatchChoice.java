package io.bennu.engine.compaction;

import io.bennu.api.io.Bytes;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.Rows;
import io.bennu.engine.tablet.Run;

/**
 * Decides, for one flush, which changed groups are rewritten and which only patched. A group is
 * ripe once its changes come to about its own size, history included, so a version is rewritten a
 * few times at most. Under even writes groups would all ripen together, so each has a measure of
 * its own, and a flush takes only as many as its own size pays for.
 */
final class PatchChoice {
  /** A patch of the size of this many groups is ripe anyway, as scans load it whole. */
  private static final long RIPE_GROUPS = 8;

  /** A group that is this many times overripe cannot wait. */
  private static final int MAX_RIPENESS = 3;

  /** How many bytes may be rewritten for each byte of changes: what ripeness takes in the end. */
  private static final int AMPLIFICATION = 2;

  private final Sizes sizes;
  private long allowance;
  private boolean hurried;

  PatchChoice(Sizes sizes) {
    this.sizes = sizes;
  }

  /** For a flush that a statement waits for: a group must have been ripe before these changes. */
  void hurry() {
    hurried = true;
  }

  /** Call once for each changed group, with all of its rows. */
  boolean rewrites(Rows rows) {
    Group group = (Group) rows.block();
    long changeBytes =
        (hurried ? 0 : rows.changes().dataBytes()) + group.patches().byteSize();
    long ripe =
        (long) (stagger(group) * Math.min(Run.byteSize(group), RIPE_GROUPS * sizes.groupBytes()));
    allowance += (long) AMPLIFICATION * rows.changes().dataBytes();
    boolean rewrites = changeBytes >= (allowance > 0 ? ripe : MAX_RIPENESS * ripe);
    allowance -= rewrites ? Run.byteSize(group) + changeBytes : 0;
    return rewrites;
  }

  /** From a half to one and a half. */
  private static double stagger(Group group) {
    byte[] key = group.summary().firstKey().bytes();
    return 0.5 + (Bytes.hash(key, 0, key.length) & 0xFFFF) / 65_536.0;
  }
}
