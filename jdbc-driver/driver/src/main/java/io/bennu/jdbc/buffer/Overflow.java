package io.bennu.jdbc.buffer;

import io.bennu.api.Staging;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpillFile;
import io.bennu.exec.spill.SpilledRows;
import io.bennu.exec.spill.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * The memory that uncommitted rows may hold, and the temporary file that takes the rest. It costs
 * nothing until there are many rows. Any thread may close it.
 */
public final class Overflow implements AutoCloseable {
  /** Less than this is not counted. */
  private static final long FREE_BYTES = 1 << 20;

  private final long mostHeld;
  private volatile @Nullable MemoryAccount account;
  private MemoryAccount.@Nullable Share share;
  private @Nullable SpillFile file;

  public Overflow(long mostHeld) {
    this.mostHeld = mostHeld;
  }

  /** What a new session's buffers may each hold, however much memory is free. */
  public static long mostHeld() {
    return Long.getLong(Staging.ABOVE, Long.MAX_VALUE);
  }

  /** Whether the rows may take this much memory. If not, the caller spills them and says so. */
  public boolean fits(long bytes) {
    if (share == null && bytes <= Math.min(FREE_BYTES, mostHeld)) {
      return true;
    } else if (share == null) {
      share = newShare();
    }
    return bytes <= mostHeld && share.tryResize(bytes);
  }

  private MemoryAccount.Share newShare() {
    return account().new Share("A transaction");
  }

  /** Whether rows that are on their way into the buffer should go to disk. */
  public boolean isMuch(long bytes) {
    return bytes > Math.min(mostHeld, Staging.PIECE_BYTES);
  }

  /** A place for rows that lasts as long as this does. */
  public SpilledRows newRows() {
    if (file == null) {
      file = account().newFile();
    }
    return new SpilledRows(file);
  }

  /** An account for one step, which the caller closes. */
  public MemoryAccount newPart(Runnable checkCancelled) {
    return account().part(checkCancelled);
  }

  MemoryAccount account() {
    MemoryAccount known = account;
    if (known == null) {
      Workspace usual = Workspace.temporary();
      known = new MemoryAccount(
          new Workspace(usual.budget(), MemoryBudget.Use.BUFFERS, usual.folder(), usual.mostHeld()),
          () -> {});
      account = known;
    }
    return known;
  }

  @Override
  public void close() {
    MemoryAccount known = account;
    if (known != null) {
      known.close();
    }
  }
}
