package io.bennu.exec.expr;

import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.Workspace;
import java.util.function.BooleanSupplier;

/** The memory that one run has reserved for long values. Any thread may use it. */
public final class ValueMemory {
  /** A value or a buffer of less than this is not counted. */
  public static final int FREE_BYTES = 256 << 10;

  /** While a value is built: its text, its bytes, and those on their way to the caller. */
  private static final int COPIES = 3;

  private final MemoryAccount account;
  private final MemoryAccount.Share share;
  private long largestValue;
  private long buffers;

  public ValueMemory(Workspace workspace, BooleanSupplier cancelled) {
    account = new MemoryAccount(workspace, () -> Bindings.checkCancelled(cancelled));
    share = account.new Share("Work on long values");
  }

  /** The value's own buffer is reserved with it, so that one who has begun need not wait again. */
  private static long needed(long buffers, long valueBytes) {
    return Math.max(buffers, valueBytes) + COPIES * valueBytes;
  }

  public synchronized void makeRoomFor(long valueBytes) {
    if (valueBytes > largestValue) {
      share.require(needed(buffers, valueBytes));
      largestValue = valueBytes;
    }
  }

  synchronized void addBuffer(long bytes) {
    share.require(needed(buffers + bytes, largestValue));
    buffers += bytes;
  }

  public void close() {
    account.close();
  }
}
