package io.bennu.engine.disk;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** What the disk holds of one file, and the changes that only the operating system has yet. */
final class ShadowFile {
  /** Far less than a real sector, so that the smallest records are torn too. */
  private static final int SECTOR = 32;

  /** Without bytes, it sets the file's length to the position. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Change(int position, byte[] bytes) {}

  private byte[] durable = new byte[0];
  private final List<Change> unforced = new ArrayList<>();

  void write(long position, byte[] bytes) {
    for (int from = 0; from < bytes.length; ) {
      int at = (int) position + from;
      int to = Math.min(bytes.length, from + SECTOR - at % SECTOR);
      unforced.add(new Change(at, Arrays.copyOfRange(bytes, from, to)));
      from = to;
    }
  }

  void setLength(long length) {
    unforced.add(new Change((int) length, null));
  }

  void force() {
    keep(unforced);
  }

  /** As Linux does, it gives up the bytes that it could not write, and never tries them again. */
  void failToForce(Random random) {
    keep(Survivors.of(unforced, random));
  }

  byte[] afterPowerLoss(Random random) {
    failToForce(random);
    return durable;
  }

  private void keep(List<Change> changes) {
    int length = durable.length;
    byte[] bytes = durable;
    for (Change change : changes) {
      int end = change.position + (change.bytes == null ? 0 : change.bytes.length);
      if (end > bytes.length) {
        bytes = Arrays.copyOf(bytes, 2 * end);
      }
      if (change.bytes == null) {
        Arrays.fill(bytes, end, bytes.length, (byte) 0);
        length = end;
      } else {
        System.arraycopy(change.bytes, 0, bytes, change.position, change.bytes.length);
        length = Math.max(length, end);
      }
    }
    durable = Arrays.copyOf(bytes, length);
    unforced.clear();
  }
}
