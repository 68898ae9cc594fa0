package io.bennu.exec.expr;

import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.Workspace;

/** The memory that one run has reserved for long values. Any thread may use it. */
final class ValueMemory {
  /** A value or a buffer of less than this is not counted. */
  static final int FREE_BYTES = 256 << 10;

  /** While a value is built: its text, its bytes, and those on their way to the caller. */
  private static final int COPIES = 3;

  private final MemoryAccount account;
  private final MemoryAccount.Share share;
  private long largestValue;
  private long buffers;

  ValueMemory(Workspace workspace, Runnable checkCancelled) {
    account = new MemoryAccount(workspace, checkCancelled);
    share = account.new Share("An expression with long values");
  }

  synchronized void makeRoomFor(long valueBytes) {
    if (valueBytes > largestValue) {
      share.require(buffers + COPIES * valueBytes);
      largestValue = valueBytes;
    }
  }

  synchronized void addBuffer(long bytes) {
    share.require(buffers + bytes + COPIES * largestValue);
    buffers += bytes;
  }

  void close() {
    account.close();
  }
}
